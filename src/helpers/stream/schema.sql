-- Format 1 of a stream store. Times are Unix microseconds in `posts`, and Unix seconds elsewhere.

-- Settings, cursors of sources, and the running state of the detector: JSON, or arrays in NumPy's .npz format.
CREATE TABLE state (key TEXT PRIMARY KEY, value NOT NULL);

-- In order of arrival. The columns from `retrieved` on are set by the transaction that clusters the slice.
-- `keywords` is a JSON list of [word, score], best first.
CREATE TABLE slices (
    slice INTEGER PRIMARY KEY, start REAL NOT NULL, posts INTEGER NOT NULL DEFAULT 0, late INTEGER NOT NULL DEFAULT 0,
    repeated INTEGER NOT NULL DEFAULT 0, retrieved INTEGER, new_events INTEGER, merged_events INTEGER,
    heartbeat REAL, threshold REAL, flagged INTEGER, keywords TEXT
);

-- `instance` is null until the post's slice is done.
CREATE TABLE posts (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, text TEXT NOT NULL, user TEXT,
    slice INTEGER NOT NULL, instance INTEGER
);
CREATE INDEX posts_by_slice ON posts (slice);
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'unicode61 remove_diacritics 2');
CREATE TABLE skipped (file TEXT, line INTEGER, cause TEXT, content TEXT);

-- How often a live source has sent each post that has no id, by the post's fingerprint.
CREATE TABLE twins (
    source TEXT NOT NULL, fingerprint INTEGER NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (source, fingerprint)
) WITHOUT ROWID;

-- A distinct text, with its earliest post. `whole` and `head` are its copy keys: null and 0 if it has no keyword.
-- `lot` is a hash of the id: a group's lowest lots are a uniform sample of it, before and after any merge.
CREATE TABLE instances (
    instance INTEGER PRIMARY KEY, seq INTEGER NOT NULL, whole INTEGER, head INTEGER, last REAL NOT NULL,
    event INTEGER NOT NULL, story INTEGER NOT NULL, lot INTEGER NOT NULL
);
CREATE INDEX instances_by_whole ON instances (whole);
CREATE INDEX instances_by_head ON instances (head) WHERE head != 0;
CREATE INDEX instances_by_event ON instances (event, lot);
CREATE INDEX instances_by_story ON instances (story, lot);

-- `size` counts instances. A group that was merged stays, and points to its heir. `changed` is a slice.
CREATE TABLE events (
    id INTEGER PRIMARY KEY, size INTEGER NOT NULL, start REAL NOT NULL, end REAL NOT NULL, changed INTEGER NOT NULL,
    heir INTEGER
);
CREATE INDEX events_by_change ON events (changed);
CREATE TABLE stories (
    id INTEGER PRIMARY KEY, size INTEGER NOT NULL, start REAL NOT NULL, end REAL NOT NULL, changed INTEGER NOT NULL,
    heir INTEGER
);
CREATE INDEX stories_by_change ON stories (changed);

-- The nodes in the middle of a meta-path: how many instances have reached each, and for keywords the latest of them.
CREATE TABLE nodes (
    path TEXT NOT NULL, name TEXT NOT NULL, frequency INTEGER NOT NULL, latest BLOB NOT NULL, PRIMARY KEY (path, name)
) WITHOUT ROWID;

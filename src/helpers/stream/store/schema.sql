-- Format 2 of a stream store. Times are Unix microseconds in `posts`, and Unix seconds elsewhere.
--
-- Whatever holds words of posts (`texts`, `rankings`, `skipped.content`, `alerts.line`) is only appended to, and is
-- erased by writing over it in place. SQLite then never moves it, and so leaves no stale copy in the file.

-- Settings, cursors of sources, and the running state of the detector: JSON, or bytes.
CREATE TABLE state (key TEXT PRIMARY KEY, value NOT NULL);

-- `seq` is the order of arrival. `instance` is null until the post's slice is done. `file` and `row` are its origin.
CREATE TABLE posts (
    seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, instance INTEGER, file INTEGER, row INTEGER
);
CREATE INDEX posts_by_instance ON posts (instance) WHERE instance IS NOT NULL;
CREATE TABLE texts (seq INTEGER PRIMARY KEY, text NOT NULL, user);
CREATE TABLE files (file INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

-- The search index, by `seq`. It holds a hash of each word, as FTS5 keeps the words of a deleted row for a while.
CREATE VIRTUAL TABLE words USING fts5 (codes, content = '', columnsize = 0, tokenize = 'ascii');

-- A slice holds the posts from `first` to `last`. `flushed` says that the input ended or fell silent with it.
-- `retrieved` and what follows are null until it is done. `mark` is drawn by lot, and tells a slice from its namesake
-- in a restored backup. `repeated` counts the repeats of format 1; later ones are counted in `skipped`.
CREATE TABLE slices (
    slice INTEGER PRIMARY KEY, start REAL NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL,
    posts INTEGER NOT NULL, late INTEGER NOT NULL, repeated INTEGER NOT NULL DEFAULT 0,
    flushed INTEGER NOT NULL DEFAULT 0, retrieved INTEGER, new_events INTEGER, merged_events INTEGER,
    heartbeat REAL, threshold REAL, flagged INTEGER, mark TEXT
);
CREATE INDEX slices_by_first ON slices (first);

-- `keywords` is a JSON list of [word, score], best first.
CREATE TABLE rankings (slice INTEGER PRIMARY KEY, keywords TEXT NOT NULL);

-- Records that became no post, and gaps in a source. `after` is the post that arrived before. A repeat has no
-- `content`, and names the post that it `repeats`.
CREATE TABLE skipped (file TEXT, line INTEGER, cause TEXT, content TEXT, after INTEGER, repeats INTEGER);
CREATE INDEX skipped_by_arrival ON skipped (after);

-- How often a source has sent each post that has no id, by the post's fingerprint.
CREATE TABLE twins (
    source TEXT NOT NULL, fingerprint INTEGER NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (source, fingerprint)
) WITHOUT ROWID;

-- The hashes of the ids of deleted posts, which are refused if they come again, and the posts that were erased.
CREATE TABLE deleted (hash INTEGER PRIMARY KEY);
CREATE TABLE erased (number INTEGER PRIMARY KEY, seq INTEGER NOT NULL, event INTEGER, mark TEXT NOT NULL);

-- A distinct text: its earliest post, and the time of its last. `whole` and `head` are its copy keys: null and 0 if it
-- has no keyword.
CREATE TABLE instances (
    instance INTEGER PRIMARY KEY, seq INTEGER NOT NULL, slice INTEGER NOT NULL, whole INTEGER, head INTEGER NOT NULL,
    last REAL NOT NULL, parent INTEGER NOT NULL
);
CREATE INDEX instances_by_post ON instances (seq);
CREATE INDEX instances_by_whole ON instances (whole);
CREATE INDEX instances_by_head ON instances (head) WHERE head != 0;
CREATE INDEX instances_by_parent ON instances (parent);

-- An instance's `parent` is a thread, a thread's an event, and an event's a story. `size` counts the instances that a
-- group has taken. A group that was merged keeps only its `heir`, and the slice in which it `changed`.
CREATE TABLE threads (
    id INTEGER PRIMARY KEY, changed INTEGER NOT NULL, heir INTEGER, parent INTEGER, size INTEGER, start REAL, end REAL,
    closed INTEGER
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY, changed INTEGER NOT NULL, heir INTEGER, parent INTEGER, size INTEGER, start REAL, end REAL,
    closed INTEGER
);
CREATE TABLE stories (
    id INTEGER PRIMARY KEY, changed INTEGER NOT NULL, heir INTEGER, parent INTEGER, size INTEGER, start REAL, end REAL,
    closed INTEGER
);
CREATE INDEX threads_by_parent ON threads (parent);
CREATE INDEX events_by_parent ON events (parent);
CREATE INDEX events_by_change ON events (changed);
CREATE INDEX stories_by_change ON stories (changed);

-- `line` is the alert as JSON, and blank once it has been delivered.
CREATE TABLE alerts (number INTEGER PRIMARY KEY, event INTEGER NOT NULL, slice INTEGER NOT NULL, line TEXT NOT NULL);

CREATE VIEW labelled AS
SELECT posts.seq, posts.id, time, text, user, file, row, threads.id AS thread, events.id AS event, events.parent AS story
FROM posts JOIN texts USING (seq) LEFT JOIN instances USING (instance)
LEFT JOIN threads ON threads.id = instances.parent LEFT JOIN events ON events.id = threads.parent;

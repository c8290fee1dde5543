"""One slice, from its waiting posts to stored events and stories (Peng et al., Fig. 5)."""

import numpy as np

from helpers.core.arrays import firsts
from helpers.events.default.method import DefaultMethod
from helpers.hin.build import build_network
from helpers.stream.background import current_topics, profiles
from helpers.stream.backlog import Backlog
from helpers.stream.copies import fold, save
from helpers.stream.groups import settle
from helpers.stream.provisional import Labels, Provisional, cluster_default, cluster_paper
from helpers.stream.retrieval import Past, as_posts, past_groups, related, remember, stored_posts
from helpers.stream.settings import Setup
from helpers.stream.stopwatch import Stopwatch
from helpers.stream.store import Store
from helpers.text.keywords import keyword_matrix
from helpers.text.tokens import Tokens

_NO_PAST = Past(*(np.zeros(0, np.int64),) * 6)


def cluster_slice(store: Store, number: int, setup: Setup, backlog: Backlog, watch: Stopwatch) -> None:
    """Give each post of a slice its event and story. To be called within a transaction."""
    rows = store.rows("SELECT time, text, user, seq FROM posts WHERE slice = ? ORDER BY time, id", number)
    micros, texts, _, numbers = zip(*rows, strict=True)
    times, tokens = np.array(micros) / 1e6, backlog.tokens(texts)
    folded = fold(store, tokens, times, setup.horizons[0])
    last_event = store.value("SELECT coalesce(max(id), 0) FROM events")
    watch.lap("intake")

    events, stories = np.zeros((2, len(folded.heads)), np.int64)
    retrieved = 0
    if len(fresh := folded.heads[folded.worded]):
        posts = [rows[row][:3] for row in fresh.tolist()]
        provisional, labels = _cluster(store, posts, tokens.take(fresh), folded.instance[fresh], setup, backlog, watch)
        watch.lap("evolution")
        events[folded.worded] = settle(store, "event", number, labels.events, times[fresh], provisional.events)
        stories[folded.worded] = settle(store, "story", number, labels.stories, times[fresh], provisional.stories)
        retrieved = len(provisional.retrieved)
    if len(silent := folded.heads[~folded.worded]):
        for kind, ids in [("event", events), ("story", stories)]:
            ids[~folded.worded] = settle(store, kind, number, np.arange(len(silent)), times[silent], _NO_PAST)

    save(store, folded, np.array(numbers), times, events, stories)
    store.db.execute(
        """UPDATE slices SET retrieved = ?2, new_events = (SELECT coalesce(max(id), 0) FROM events) - ?3,
        merged_events = (SELECT count(heir) FROM events WHERE changed = ?1) WHERE slice = ?1""",
        (number, retrieved, last_event),
    )
    store.put("done", number)
    watch.lap("storing")


def _cluster(
    store: Store, rows: list[tuple], tokens: Tokens, ids: np.ndarray, setup: Setup, backlog: Backlog, watch: Stopwatch
) -> tuple[Provisional, Labels]:
    """Retrieve what the new instances can reach, build the provisional HIN of both, and cluster it."""
    model, paper, horizons = setup.model, setup.model.name == "paper", setup.horizons
    times, seen = np.array([row[0] for row in rows]) / 1e6, store.get("instances", 0) + len(rows)
    store.put("instances", seen)
    keywords, words = keyword_matrix(tokens)
    found = related(keywords, *remember(store, "K", words["name"].tolist(), keywords, ids), seen)
    # The paper's evolution compares events, so it needs them from as far back as stories.
    events = past_groups(store, "event", found, times, max(horizons) if paper else horizons[0], keep=paper)
    stories = past_groups(store, "story", found, times, max(horizons))
    retrieved = events.instances if paper else np.union1d(events.instances, stories.instances)
    earlier, story_of = stored_posts(store, retrieved)
    event_story = np.searchsorted(
        stories.ids, story_of[np.searchsorted(retrieved, events.instances[firsts(events.group)])]
    )
    watch.lap("retrieval")

    posts, relations = as_posts(rows + earlier), model.relations
    topical = any("T" in name for name in relations)
    topics = current_topics(store, posts["text"][: len(rows)], seen, setup.seed) if topical else None
    network = build_network(
        posts,
        knowledge=setup.knowledge,
        relations=relations,
        entities=setup.entities,
        topics=topics,
        tokens=backlog.tokens([row[1] for row in rows + earlier]),
        seed=setup.seed,
    )
    provisional = Provisional(network, len(rows), retrieved, events, stories, event_story, watch)
    if not isinstance(model, DefaultMethod):
        watch.lap("network")
        return provisional, cluster_paper(provisional, model, horizons)
    weighed = profiles(store, network, model, len(rows), seen)
    watch.lap("network")
    return provisional, cluster_default(provisional, model, weighed, horizons)

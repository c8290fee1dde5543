"""The post that gives a group its title, and the earliest that tells the same."""

import numpy as np

from helpers.events.describe.groups import Groups
from helpers.events.describe.keywords import Subjects
from helpers.text.style import Style
from helpers.text.titles import title_merit

TELLS_IT = 0.6  # the source has at least this share of what the title's post tells


def leading_voices(
    groups: Groups, subjects: Subjects, early: np.ndarray, begun: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each group's voice for its title, and its source.

    `early` is high for the voices early in the burst, and `begun` marks those from the onset on. What a voice
    tells is the worth of the group's keywords and names that it holds.
    """
    relations = groups.instances.network.relations
    told = groups.held(relations["IK"], subjects.words) + groups.held(relations["IE"], subjects.entities)
    style = Style(*map(groups.of_instances, groups.instances.style))
    title = groups.best(title_merit(told, groups.of_instances(np.diff(relations["IK"].indptr)), style, early))
    tells = told >= TELLS_IT * told[title][groups.of_voice]
    return title, groups.best(begun * (1.0 + tells))

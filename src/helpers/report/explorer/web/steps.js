// The way out of an open event or story, and on to its neighbours in the list that it was opened from.
import { NO_DETAIL, toEvent, toStory, viewLink } from "./address.js";
import { count, html } from "./dom.js";
import { TAB_NAMES } from "./overview.js";
import { result } from "./result.js";
import { FIRST_ROWS, byOnset, ordered, shownCount } from "./view.js";

// The list as it was shown if the group is in it, else all of that list, else all the groups of its sort.
function neighbours({ event, story, outer }) {
  if (event && story?.events.includes(event)) return byOnset(story.events);
  const group = event ?? story;
  const listed = event ? outer.events : outer.lists.get("stories");
  for (const shown of [shownCount("shown", FIRST_ROWS), Infinity]) {
    const groups = ordered(listed, shown);
    if (groups.includes(group)) return groups;
  }
  return byOnset(event ? result.events : result.stories);
}

export function stepLinks(view) {
  const { event, story, outer } = view;
  const groups = neighbours(view);
  const place = groups.indexOf(event ?? story);
  const step = (id, label, group) => {
    if (!group) return html("a", { id, "data-key": id, role: "link", tabindex: -1, "aria-disabled": "true" }, label);
    return viewLink(event ? toEvent(group, story?.number) : toStory(group.number), { id, "data-key": id }, label);
  };
  return [
    event && story
      ? viewLink(toStory(story.number), { id: "up" }, `‹ Story ${story.number}`)
      : viewLink(NO_DETAIL, { id: "up" }, `‹ ${TAB_NAMES[outer.tab]}`),
    html("span", { class: "muted" }, `${count(place + 1)} of ${count(groups.length)}`),
    step("previous", "Previous", groups[place - 1]),
    step("next", "Next", groups[place + 1]),
  ];
}

// What is in view and what is searched for, and the page that follows from the two.
const FIRST_STORIES = 8, FIRST_EVENTS = 6, MORE = 12;
const HINTS = { stories: "best first; open one to see how it developed", events: "best first" };
const NARROWEST = 6 * data.step;

function padded([first, last]) {
  const margin = Math.max((last - first) / 60, first === last ? 30 : data.step);
  return [first - margin, last + margin];
}
const home = padded(data.period), limits = padded(data.extent);
const state = { view: home, terms: [], stories: FIRST_STORIES, events: FIRST_EVENTS };

const described = (group) => [group.title, ...group.keywords, ...group.entities];
for (const story of data.stories) story.text = fold(described(story).join("\n"));
for (const event of data.events) {
  event.about = fold(described(event).join("\n"));
  event.text = event.about + fold(event.quotes.map(([id, , user, text]) => `\n${id} ${user} ${text}`).join(""));
}
const holds = (text) => state.terms.every((term) => text.includes(term));
const inView = (group) => state.view === home || (group.peak >= state.view[0] && group.peak <= state.view[1]);

// Events that are about the words come before those with a post that mentions them.
const foundEvents = () =>
  data.events.filter((event) => holds(event.text) && inView(event)).sort((a, b) => holds(b.about) - holds(a.about));

function showList(name, items, build) {
  const narrowed = state.terms.length > 0 || state.view !== home;
  $(`#${name}`).hidden = !items.length;
  $(`#${name} .list`).replaceChildren(...items.slice(0, state[name]).map(build));
  $(`#${name} .more`).hidden = items.length <= state[name];
  $(`#${name} h2 span`).textContent = narrowed ? `${items.length} of the ${data[name].length} on this page` : HINTS[name];
}

function showStories(events) {
  const reached = new Set(events.map((event) => event.story));
  const stories = data.stories.filter((story) => reached.has(story.story) || (holds(story.text) && inView(story)));
  showList("stories", stories, (story) => (story.row ??= storyRow(story)));
}

function show() {
  const events = foundEvents(), [first, last] = state.view;
  drawTimeline(state.view, events);
  showStories(events);
  showList("events", events, (event) => eventCard(event, state.terms));
  $("#nothing").hidden = events.length > 0;
  $("#range").textContent = between(...(state.view === home ? data.period : state.view));
  $("#whole").hidden = state.view === home;
  $("#earlier").disabled = first <= limits[0] || state.view === home;
  $("#later").disabled = last >= limits[1] || state.view === home;
  $("#out").disabled = first <= limits[0] && last >= limits[1];
  $("#in").disabled = last - first <= NARROWEST * 1.001;
}

function change(changes) {
  Object.assign(state, { stories: FIRST_STORIES, events: FIRST_EVENTS }, changes);
  show();
}

// The new view is given in shares of the present one: (0, 1) leaves it as it is.
function zoom(low, high) {
  const [first, last] = state.view, span = Math.max((high - low) * (last - first), NARROWEST);
  if (span >= limits[1] - limits[0]) return change({ view: data.strays ? limits : home });
  const start = within(first + ((low + high) / 2) * (last - first) - span / 2, limits[0], limits[1] - span);
  change({ view: [start, start + span] });
}

function showStory(story) {
  state.stories = data.stories.length;
  showStories(foundEvents());
  if (!story.row?.isConnected) {
    $("#search").value = "";
    change({ view: home, terms: [], stories: data.stories.length });
  }
  story.row.open = true;
  story.row.scrollIntoView();
}

const actions = {
  "#in": () => zoom(0.25, 0.75),
  "#out": () => zoom(-0.5, 1.5),
  "#earlier": () => zoom(-0.5, 0.5),
  "#later": () => zoom(0.5, 1.5),
  "#whole": () => change({ view: home }),
  "#strays": () => change({ view: limits }),
  "#stories .more": () => ((state.stories += MORE), show()),
  "#events .more": () => ((state.events += MORE), show()),
  "#detail": (input) => input.target === $("#detail") && $("#detail").close(),
};
for (const [selector, action] of Object.entries(actions)) $(selector)?.addEventListener("click", action);
$("#search").addEventListener("input", (input) => change({ terms: fold(input.target.value).split(/\s+/).filter(Boolean) }));
listenForZoom(zoom);
$("#explorer").hidden = false;
show();
new ResizeObserver(() => drawTimeline(state.view, foundEvents())).observe($("#chart"));

// An event's card and its posts, and a story with its graph.
const VERBS = { follows: "follows", splits: "splits from", merges: "merges from" };
const LANE = 14;

function quote([id, time, user, text], label) {
  return html(
    "figure",
    {},
    html("blockquote", { dir: "auto" }, text),
    html("figcaption", { class: "muted" },
      label && html("b", {}, label + " · "),
      moment(time),
      user && [" · ", html("bdi", {}, user)],
      html("span", { class: "id" }, " · id ", html("bdi", {}, id))),
  );
}

function eventFacts(event) {
  const pair = (name, time) => html("div", {}, html("dt", {}, name), html("dd", {}, moment(time)));
  const sizes = [many(event.posts, "post"), `${count(event.distinct)} distinct`, event.authors && many(event.authors, "author")];
  return [
    html("p", { class: "muted head" },
      html("span", {},
        html("b", {}, `Event ${event.event}`),
        event.rank !== event.event && ` · rank ${event.rank}`,
        ` · story ${event.story}`),
      html("span", {}, sizes.filter(Boolean).join(" · "))),
    html("h3", { dir: "auto" }, event.title),
    html("ul", { class: "keywords" }, event.keywords.map((word) => html("li", { dir: "auto" }, word))),
    event.entities.length > 0 && html("p", { class: "muted" }, "Names: ", words(event.entities)),
    html("div", { class: "course" },
      html("dl", {}, pair("Start", event.start), pair("Peak", event.peak), pair("End", event.end)),
      event.end > event.start && sparkline(event.spark, "Posts from the start to the end")),
  ];
}

// Those that say more than the title and the first post do.
const typicalPosts = (event) =>
  event.examples
    .filter((place) => place > 0)
    .map((place) => event.quotes[place])
    .filter(([, , , text]) => !text.replace(/\s+/g, " ").includes(event.title));

// While searching, a card quotes the posts that match instead of its usual ones.
function eventCard(event, terms) {
  const hits = event.quotes.filter((post) => terms.some((term) => fold(post[2] + " " + post[3]).includes(term)));
  const quotes = hits.length
    ? hits.slice(0, 2).map((post) => quote(post, "Match"))
    : [quote(event.quotes[0], "First post"), typicalPosts(event).slice(0, 2).map((post) => quote(post, "Typical"))];
  const button = html("button", { class: "link", onclick: () => openEvent(event) }, "Show the posts");
  return html("article", { class: "card event", id: `event-${event.event}` }, eventFacts(event), quotes, button);
}

function openEvent(event) {
  const dialog = $("#detail"), story = data.stories.find((story) => story.story === event.story);
  const label = (place) => (place === 0 ? "First post" : event.examples.includes(place) && "Typical");
  const shown = event.quotes.length;
  dialog.replaceChildren(html(
    "article",
    { class: "event" },
    html("nav", {},
      story && html("button", { class: "link", onclick: () => (dialog.close(), showStory(story)) }, `See story ${story.story}`),
      html("button", { class: "close", onclick: () => dialog.close() }, "Close")),
    eventFacts(event),
    html("p", { class: "note" },
      shown < event.posts ? `Below: ${shown} of its ${count(event.posts)} posts, without copies. ` : "Below: all its posts. ",
      "For every post in full, filter posts.csv by ", html("code", {}, `event == ${event.event}`),
      " or call ", html("code", {}, `result.posts_of(${event.event})`), "."),
    event.quotes.map((post, place) => quote(post, label(place))),
  ));
  dialog.showModal();
  $(".close").focus();
  dialog.scrollTop = 0;
}

function storyRow(story) {
  const rank = data.stories.indexOf(story) + 1;
  const row = html("details", { class: "story", id: `story-${story.story}` }, html(
    "summary",
    {},
    html("span", { class: "rank" }, `${rank}`),
    html("span", { class: "what" },
      html("span", { class: "title", dir: "auto" }, story.title),
      gist(story, 8)),
    html("span", { class: "when" },
      sparkline(story.spark, `Its posts over ${between(...data.period)}`),
      html("span", { class: "muted" }, many(story.events, "event"))),
  ));
  row.addEventListener("toggle", () => row.append(storyGraph(story)), { once: true });
  return row;
}

function storyGraph(story) {
  const nodes = story.graph, events = nodes.map((node) => eventsById.get(node.event));
  const reason = (link) => html(
    "span",
    { class: "muted" },
    html("b", { class: link.kind }, `${VERBS[link.kind]} ${nodes[link.row].event}`),
    link.through > 0 && ` through ${many(link.through, "other event")}`,
    link.shared.length > 0 && [", sharing ", words(link.shared)],
  );
  const rows = events.map((event, row) => html("li", {}, html(
    "button",
    { onclick: () => openEvent(event) },
    html("span", { class: "muted" },
      html("b", {}, `Event ${event.event}`), ` · peak ${moment(event.peak)} · ${many(event.posts, "post")}`),
    html("span", { class: "title", dir: "auto" }, event.title),
    nodes[row].links.map(reason),
  )));
  const x = (row) => 10 + LANE * nodes[row].lane, y = (row) => rows[row].offsetTop + 19;
  const most = Math.max(...events.map((event) => event.posts));
  const lines = svg("svg", { width: 22 + LANE * Math.max(...nodes.map((node) => node.lane)), "aria-hidden": true });
  const list = html("ol", {}, rows);
  new ResizeObserver(() => lines.replaceChildren(
    ...nodes.flatMap((node, row) => node.links.map((link) => svg("path", {
      class: link.kind + (link.through ? " indirect" : ""),
      d: `M${x(link.row)} ${y(link.row)}V${y(row) - 34}C${x(link.row)} ${y(row) - 14} ${x(row)} ${y(row) - 22} ${x(row)} ${y(row)}`,
    }))).reverse(),
    ...events.map((event, row) => svg("circle", { cx: x(row), cy: y(row), r: 4 + 4.5 * Math.sqrt(event.posts / most) })),
  )).observe(list);
  const part = nodes.length < story.events
    ? `The best ${nodes.length} of its ${count(story.events)} events, in order of start; links.csv has the rest.`
    : "Its events, in order of start.";
  return html("div", { class: "inside" },
    html("p", { class: "muted" }, `Story ${story.story}, ${between(story.start, story.end)}. ${part}`),
    html("div", { class: "graph" }, lines, list));
}

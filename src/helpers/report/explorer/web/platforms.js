// The address of a post on its platform, where its id gives one. The page itself never requests it.
const SLACK = 86400; // seconds by which a post's time may differ from the one in its id, as under a wrong zone
const TWITTER_EPOCH = 1288834974657;
const WEIBO_EPOCH = 515483463;
const clockInId = (id) => Number(BigInt(id) >> 22n);

export function platformLink(id, time, platform) {
  const bluesky = id.match(/^at:\/\/(did:[\w.:-]+)\/app\.bsky\.feed\.post\/([\w~-]+)$/);
  if (bluesky) return ["Bluesky", `https://bsky.app/profile/${bluesky[1]}/post/${bluesky[2]}`];
  // A comment's address needs its thread, and an id without its prefix could be either.
  const reddit = id.match(/^t3_([a-z0-9]+)$/);
  if (reddit) return ["Reddit", `https://www.reddit.com/comments/${reddit[1]}`];
  // The id of a post on Mastodon and its like may be its address.
  const server = id.match(/^https:\/\/([\w.-]+)\/(?:@[\w.@-]+|(?:users\/)?[\w.-]+\/status(?:es)?)\/\w+$/);
  if (server) return [server[1], id];
  if (!/^\d{1,20}$/.test(id)) return null;
  // Where the platform is unknown, the clock within a long id tells it.
  const tells = (seconds) => !platform && id.length >= 15 && Math.abs(seconds - time) < SLACK;
  if (platform === "twitter" || tells((clockInId(id) + TWITTER_EPOCH) / 1000))
    return ["X", `https://x.com/i/status/${id}`];
  if (platform === "weibo" || tells(clockInId(id) + WEIBO_EPOCH)) return ["Weibo", `https://m.weibo.cn/detail/${id}`];
  return null;
}

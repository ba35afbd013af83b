// Added to each task page. It seeds the task, lifts its time limit, and reports its reward.
(() => {
  const { episode, seed } = core.QueryString;
  const report = (fields) => fetch(`/report/${episode}`, { method: "POST", body: JSON.stringify(fields) });
  const { startEpisodeReal, endEpisode } = core;
  core.startEpisodeReal = () => {
    Math.seedrandom(seed);
    core.EPISODE_MAX_TIME = 120_000;
    startEpisodeReal();
  };
  core.endEpisode = (...values) => {
    endEpisode(...values);
    if (WOB_DONE_GLOBAL) report({ reward: WOB_RAW_REWARD_GLOBAL });
  };
  addEventListener("load", async () => {
    report({ loaded: true });
    let next = "";
    while (!next) next = await (await fetch(`/after/${episode}`)).text();
    location.replace(next);
  });
})();

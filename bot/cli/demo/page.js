// Added to the simulator's page by page.py. The simulator draws a countdown once; this keeps it running.
const relativeTime = new Intl.RelativeTimeFormat("$LOCALE", { numeric: "auto" });
let skippedTo, lag = $LAG; // Seconds by which the simulator's clock is behind the visitor's.
setInterval(() => {
  const times = [...document.querySelectorAll("time.discord-timestamp")];
  const skip = times.findLast((time) => time.parentElement.textContent.startsWith("⏭️"))?.dateTime;
  if (skip && skip !== skippedTo) [skippedTo, lag] = [skip, (Date.now() - Date.parse(skip)) / 1000];
  for (const time of times) {
    if (/[:/]|\d{4}/.test(time.textContent)) continue; // A time of day or a date is no countdown.
    const seconds = Math.round((Date.parse(time.dateTime) - Date.now()) / 1000 + lag);
    const [length, unit] = Math.abs(seconds) < 60 ? [1, "second"] : Math.abs(seconds) < 3600 ? [60, "minute"] : [3600, "hour"];
    const text = relativeTime.format(Math.round(seconds / length), unit);
    if (time.textContent !== text) time.textContent = text;
  }
}, 250);

// The simulator leaves a new message out of sight, so this scrolls to the newest.
let newestId, followUntil;
setInterval(() => {
  const newest = [...document.querySelectorAll("#channel-message-list > [data-message-id]")].at(-1);
  if (newest?.dataset.messageId !== newestId) [newestId, followUntil] = [newest?.dataset.messageId, Date.now() + 1500];
  if (Date.now() < followUntil) newest?.scrollIntoView({ block: "end" });
}, 250);

// The simulator ignores a tap or a word while it is busy with the last. So these wait their turn, and nothing is disabled.
const waitingActions = [], dispatchNow = actions.dispatch;
function dispatchTheNext() {
  syncActionContext();
  const isFree = state.authorized && !actions.admissionBlocked() && !Object.keys(state.queuedPageIntents).length;
  if (waitingActions.length && isFree) dispatchNow(...waitingActions.shift());
}
actions.dispatch = (kind, ...rest) => {
  if (!["click", "send_message", "run_command", "viewer"].includes(kind)) return dispatchNow(kind, ...rest);
  waitingActions.push([kind, ...rest]);
  if (kind === "send_message") { // The box is emptied at once, as on Discord, or the next word would be added to this one.
    const box = document.querySelector("#channel-composer-input");
    box.value = "";
    box.dispatchEvent(new Event("input"));
  }
  dispatchTheNext();
};
setInterval(dispatchTheNext, 25);
const { setAdmission, setContext } = composer;
composer.setAdmission = (admission) => setAdmission({ ...admission, blocked: false });
composer.setContext = (context) => setContext({ ...context, pending: false });
timeline.admission = () => {};

// A button that is redrawn between its press and its release gets no click from the browser.
let pressed;
document.addEventListener("pointerdown", (event) => { pressed = event.target.closest("#channel-message-list button[data-control-key]"); });
document.addEventListener("pointerup", (event) => {
  if (pressed && !pressed.isConnected && event.target.closest("button")) dispatch("click", { control_key: pressed.dataset.controlKey });
  pressed = null;
});

// Added to the simulator's page by in_browser.py. The simulator draws a countdown once; this keeps it running.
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

// The simulator leaves a new message out of sight, so this scrolls to the newest until its pictures have loaded.
let newestId, followUntil;
setInterval(() => {
  const newest = [...document.querySelectorAll("#channel-message-list > [data-message-id]")].at(-1);
  if (newest?.dataset.messageId !== newestId) [newestId, followUntil] = [newest?.dataset.messageId, Date.now() + 1500];
  if (Date.now() < followUntil) newest?.scrollIntoView({ block: "nearest" });
}, 250);

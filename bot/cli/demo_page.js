// Added to the simulator's page by bot/cli/demo.py. The simulator draws a countdown once; this keeps it running.
const relativeTime = new Intl.RelativeTimeFormat("en-US", { numeric: "auto" });
const lag = $LAG; // Seconds by which the simulator's clock is behind the visitor's.
setInterval(() => {
  for (const time of document.querySelectorAll("time.discord-timestamp")) {
    const seconds = Math.round((Date.parse(time.dateTime) - Date.now()) / 1000 + lag);
    const [amount, unit] = Math.abs(seconds) < 60 ? [seconds, "second"] : [Math.round(seconds / 60), "minute"];
    const text = relativeTime.format(amount, unit);
    if (time.textContent !== text) time.textContent = text;
  }
}, 250);

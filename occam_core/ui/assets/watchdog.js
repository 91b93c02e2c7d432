// A poll that crosses a run of the page can make a busy server drop the rest of that run's output.
// The page then shows a job that nothing asks about, so this has the whole page run again.

const PATIENCE = 5000;

export default function ({ setTriggerValue }) {
  clearInterval(window.occamWatchdog);
  window.occamLastNews = performance.now();
  window.occamWatchdog = setInterval(() => {
    const app = document.querySelector(".stApp");
    const isWaiting =
      app.dataset.testScriptState === "notRunning" &&
      app.querySelector("[class*=st-key-occam-running]");
    const isStuck = isWaiting && performance.now() - window.occamLastNews > PATIENCE;
    if (isStuck || !isWaiting) window.occamLastNews = performance.now();
    if (isStuck) setTriggerValue("stuck", performance.now());
  }, 500);
}

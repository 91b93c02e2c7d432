// Asks the server for news of a job, but only while the page is idle. Streamlit's own `run_every`
// also asks as a run ends, and a busy server then drops that run's output, the timer included.

// More frequent polls cross more changes of page, which a busy server can lose track of.
const INTERVAL = 300;
const PATIENCE = 5000;

export default function ({ parentElement, setTriggerValue }) {
  let asked = -PATIENCE;
  window.occamLastNews = performance.now(); // For watchdog.js.
  clearInterval(parentElement.timer);
  parentElement.timer = setInterval(() => {
    const isIdle = document.querySelector(".stApp").dataset.testScriptState === "notRunning";
    if (!parentElement.isConnected) clearInterval(parentElement.timer);
    else if (isIdle && performance.now() - asked > PATIENCE) {
      asked = performance.now();
      setTriggerValue("poll", asked);
    }
  }, INTERVAL);
}

// Keeps the visitor's settings in this tab's own storage, which outlasts a reload but not the tab.

export default function ({ data, setTriggerValue }) {
  const earlier = sessionStorage.getItem("occam");
  const isNewVisit = window.occamVisit !== data.visit;
  window.occamVisit = data.visit;
  if (isNewVisit && earlier && earlier !== data.kept) {
    setTriggerValue("kept", earlier);
    return;
  }
  try {
    sessionStorage.setItem("occam", data.kept);
  } catch {
    // Too large to keep. The next visit is told so, rather than given older settings.
    sessionStorage.setItem("occam", "null");
  }
}

// Loads the chart and table code at a quiet moment, since starting Plotly blocks the page.
(files) => {
  if (window.finsentPreloads) return;
  window.finsentPreloads = true;
  const QUIET_MS = 1000;
  const listening = new AbortController();
  let timer;

  const load = () => {
    listening.abort();
    clearTimeout(timer);
    for (const file of files) import(new URL(file, document.baseURI));
  };
  const busy = "[data-test-script-state=running], [data-testid=label-text]";
  const wait = () => {
    clearTimeout(timer);
    // Never under an annotator, who might press a key twice if it seemed to do nothing.
    timer = setTimeout(() => (document.querySelector(busy) ? wait() : load()), QUIET_MS);
  };

  const options = { capture: true, signal: listening.signal };
  for (const kind of ["keydown", "pointerdown", "input"]) addEventListener(kind, wait, options);
  const leadsToCharts = "a[href$='/words'], a[href$='/evaluate'], a[href$='/data']";
  addEventListener("pointerover", (event) => event.target.closest(leadsToCharts) && load(), options);
  wait();
}

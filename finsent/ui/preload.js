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
    Promise.allSettled(files.map((file) => import(new URL(file, document.baseURI))));
  };
  // Never on Label, where an annotator might press a key twice if it seemed to do nothing.
  const isBusy = () =>
    location.pathname.endsWith("/label") || document.querySelector("[data-test-script-state=running]");
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (isBusy() ? wait() : load()), QUIET_MS);
  };

  const options = { capture: true, signal: listening.signal };
  for (const kind of ["keydown", "pointerdown", "input"]) addEventListener(kind, wait, options);
  const leadsToCharts = "a[href$='/words'], a[href$='/evaluate'], a[href$='/data']";
  addEventListener("pointerover", (event) => event.target.closest(leadsToCharts) && load(), options);
  wait();
}

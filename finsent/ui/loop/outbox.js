// Events wait in localStorage until the server has committed them. Each has a key of its own, so
// that tabs never overwrite each other, and the server ignores a uuid that it has seen.

const RETRY_MS = 1500;

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function post(config, route, body, options = { signal: AbortSignal.timeout(15000) }) {
  const response = await fetch(config.routes + route, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ticket: config.ticket, ...body }),
    ...options,
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.error), { fromServer: true });
  return answer;
}

class Outbox {
  constructor() {
    this.order = 0;
    this.refused = 0;
    this.onChange = () => {};
    // It lives as long as the tab, so that sending goes on after a switch to another page.
    setInterval(() => this.send(), RETRY_MS);
    addEventListener("pagehide", () => {
      const events = this.waiting().slice(0, 150);
      if (events.length) post(this.config, "events", { events }, { keepalive: true }).catch(() => {});
    });
  }

  get prefix() {
    return `finsent.outbox.${this.config.workspace}.`;
  }

  waiting() {
    const { vouched, annotator } = this.config;
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.prefix))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .filter((event) => event && (!vouched || event.annotator === annotator))
      .sort((a, b) => a.order - b.order);
  }

  add(fields) {
    this.order = Math.max(this.order + 1, Date.now() * 1000);
    const event = { uuid: randomId(), at: new Date().toISOString(), order: this.order, ...fields };
    localStorage.setItem(this.prefix + event.uuid, JSON.stringify(event));
    this.send();
    return event;
  }

  async send() {
    if (this.sending) return;
    const events = this.waiting().slice(0, 500);
    if (!events.length) return this.onChange([]);
    this.sending = true;
    this.problem = "";
    let done = [];
    try {
      const { saved, refused } = await post(this.config, "events", { events });
      for (const uuid of refused) {
        localStorage.setItem(`finsent.refused.${uuid}`, localStorage.getItem(this.prefix + uuid));
      }
      this.refused += refused.length;
      for (const uuid of [...saved, ...refused]) localStorage.removeItem(this.prefix + uuid);
      done = events;
    } catch (error) {
      this.problem = error.fromServer ? error.message : "The server cannot be reached.";
    }
    this.sending = false;
    this.onChange(done);
    if (done.length) this.send();
  }
}

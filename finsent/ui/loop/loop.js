// The keyboard loop: a key writes to the outbox and shows the next prefetched item at once.

const HEARTBEAT_MS = 2000;
const UNDO_DEPTH = 500;

function tabId() {
  // Stored only between page loads: a reload keeps its items, and a duplicated tab gets its own.
  if (!window.finsentTab) {
    window.finsentTab = sessionStorage.getItem("finsent.tab") ?? randomId();
    sessionStorage.removeItem("finsent.tab");
    addEventListener("pagehide", () => sessionStorage.setItem("finsent.tab", window.finsentTab));
  }
  return window.finsentTab;
}

class Loop {
  constructor(root, outbox, config) {
    Object.assign(this, { root, outbox, config, items: [], passed: new Set(), times: [] });
    this.part = (name) => root.querySelector(`[data-part="${name}"]`);
    this.batch = randomId();
    // One list for all of a dataset's queues, so that Z still works after a change of queue.
    const { workspace, annotator, queue } = config;
    this.undoKey = `finsent.undo.${JSON.stringify([workspace, annotator, queue.dataset_id])}`;
    this.undoable = JSON.parse(sessionStorage.getItem(this.undoKey) ?? "[]");
    this.hidden = localStorage.getItem("finsent.hide") === "1";
    this.leftOver = new Set(outbox.waiting().map((event) => event.uuid));
    this.stopped = new AbortController();
    this.drawLabels();
    this.listen();
    outbox.onChange = (events) => this.saved(events);
    this.timer = setInterval(() => this.refill(), HEARTBEAT_MS);
    document.cookie = `${config.cookie}=${encodeURIComponent(config.annotator)};max-age=31536000;path=/;samesite=lax`;
    document.activeElement?.blur();
    this.draw();
    outbox.send();
    this.refill();
  }

  static identity({ workspace, annotator, queue, labels }) {
    return JSON.stringify([workspace, annotator, queue, labels]);
  }

  listen() {
    const options = { signal: this.stopped.signal };
    addEventListener("keydown", (event) => this.key(event), { ...options, capture: true });
    addEventListener("pagehide", () => this.leave(), options);
    this.part("note").addEventListener("blur", () => this.saveNote(), options);
    this.root.addEventListener("click", (event) => {
      const button = event.target.closest("button[data-key]");
      if (button) this.act(button.dataset.key);
    }, options);
  }

  leave() {
    this.saveNote();
    sessionStorage.setItem(this.undoKey, JSON.stringify(this.undoable));
    post(this.config, "queue", { tab: tabId() }, { keepalive: true }).catch(() => {});
  }

  stop({ release }) {
    this.saveNote();
    this.closeNote();
    this.stopped.abort();
    clearInterval(this.timer);
    this.outbox.onChange = () => {};
    if (release) this.leave();
    else sessionStorage.setItem(this.undoKey, JSON.stringify(this.undoable));
  }

  key(event) {
    const note = this.part("note");
    if (!this.root.isConnected || event.isComposing) return;
    if (event.target === note) {
      if (event.key === "Enter") this.flag();
      if (event.key === "Escape") this.closeNote();
      return;
    }
    const field = event.composedPath()[0].closest?.("input, textarea, select, [contenteditable]");
    // A drop-down keeps the focus after a choice, but is typed into only while it is open.
    const isTyping = field && field.getAttribute("aria-expanded") !== "false";
    const key = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] ?? event.key.toLowerCase();
    const modified = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
    const isOurs = /^[asfzh]$/.test(key) || this.labelOf(key);
    if (isTyping || modified || event.repeat || !isOurs) return;
    event.preventDefault();
    event.stopPropagation();
    field?.blur();
    this.act(key);
  }

  labelOf(key) {
    return this.config.labels.find((label) => label.key === key)?.name;
  }

  // A typed note flags its item however the field is left, but only Enter moves on: the click
  // that leaves the field is meant for the item on screen.
  saveNote({ evenIfEmpty = false } = {}) {
    const note = this.part("note").value.toWellFormed();
    if (!this.noting || note === this.noting.saved || !(note.trim() || evenIfEmpty)) return;
    if (this.commit(this.noting.item, { kind: "flag", note })) this.noting.saved = note;
  }

  flag() {
    this.saveNote({ evenIfEmpty: true });
    if (this.noting.saved === undefined) return;
    this.closeNote();
    this.advance();
  }

  openNote(item) {
    this.noting ??= { item };
    Object.assign(this.part("note"), { hidden: false }).focus();
  }

  closeNote() {
    this.noting = null;
    Object.assign(this.part("note"), { hidden: true, value: "" }).blur();
  }

  act(key) {
    const item = this.items[0];
    if (key === "f") return item && this.openNote(item);
    if (key === "h") {
      localStorage.setItem("finsent.hide", (this.hidden = !this.hidden) ? "1" : "0");
      return this.draw();
    }
    this.saveNote();
    this.closeNote();
    if (key === "z") return this.undo();
    const label = key === "a" ? this.suggestionFor(item) : this.labelOf(key);
    if (!item || !(label || key === "s")) return;
    if (this.commit(item, label ? { kind: "label", label } : { kind: "skip" })) this.advance();
  }

  suggestionFor(item) {
    return this.hidden ? null : item?.suggestion;
  }

  record(item, fields) {
    const { annotator } = this.config;
    try {
      return this.outbox.add({ item_id: item.id, annotator, batch: this.batch, ...fields });
    } catch {
      this.part("last").textContent = "Not recorded: the browser's storage is full or blocked.";
    }
  }

  commit(item, fields) {
    const event = this.record(item, { suggestion: this.suggestionFor(item), ...fields });
    if (!event) return false;
    this.undoable = [...this.undoable.slice(-UNDO_DEPTH), { uuid: event.uuid, item }];
    const verb = fields.label ?? { skip: "skipped", flag: "flagged" }[fields.kind];
    this.part("last").textContent = `Last, ${verb}: ${item.text.slice(0, 200)}`;
    return true;
  }

  advance() {
    this.passed.add(this.items.shift().id);
    this.times = [...this.times.slice(-20), performance.now()];
    this.draw();
    if (this.items.length < this.config.prefetch * 0.8 && !this.drained) this.refill();
  }

  undo() {
    const last = this.undoable.at(-1);
    if (!last || !this.record(last.item, { kind: "undo", undoes: last.uuid })) return;
    this.undoable.pop();
    this.passed.delete(last.item.id);
    this.items = [{ ...last.item, pinned: true }, ...this.items.filter(({ id }) => id !== last.item.id)];
    this.part("last").textContent = "Undone.";
    this.draw();
  }

  saved(events) {
    // The server leaves out what is saved, except that these two queues hold skips and flags.
    const returning = ["flagged", "skipped"].includes(this.config.queue.kind);
    const waiting = this.outbox.waiting();
    const unsent = new Set(waiting.map((event) => event.item_id));
    for (const { item_id, kind } of events) {
      if (!unsent.has(item_id) && !(returning && kind !== "label")) this.passed.delete(item_id);
    }
    if (this.leftOver.size && !waiting.some((event) => this.leftOver.has(event.uuid))) {
      this.leftOver.clear();
      this.refill();
    }
    this.drawStatus();
  }

  async refill() {
    // Events from before a reload go first, or their items would be offered again.
    if (this.asking || this.leftOver.size) return;
    this.asking = true;
    const holding = this.items.map((item) => item.id);
    const passed = [...this.passed].slice(-5000);
    const refill = !holding.length || (!this.drained && holding.length < this.config.prefetch * 0.8);
    try {
      const body = { tab: tabId(), queue: this.config.queue, holding, passed, refill, learnt: this.offer?.learnt ?? 0 };
      const offer = await post(this.config, "queue", body);
      if (this.stopped.signal.aborted) return;
      const dropped = new Set(holding.filter((id) => !offer.kept.includes(id)));
      const shown = this.items[0];
      const before = new Set(this.items.map((item) => item.id));
      this.items = this.items.filter((item) => item === shown || item.pinned || !dropped.has(item.id));
      for (const item of this.items) {
        // A suggestion that is on screen stays, so that A accepts what was read.
        const revised = (item !== shown || !item.suggestion) && offer.revised[item.id];
        if (revised) [item.suggestion, item.confidence] = revised;
      }
      const done = holding.filter((id) => !before.has(id));
      const have = new Set([...done, ...this.passed, ...this.items.map((item) => item.id)]);
      this.items.push(...offer.new.filter((item) => !have.has(item.id)));
      if (refill) this.drained = !offer.new.length && !offer.held_by_others;
      Object.assign(this, { offer, problem: "" });
    } catch (error) {
      this.problem = error.fromServer ? error.message : "The server cannot be reached. Trying again.";
    } finally {
      this.asking = false;
    }
    if (!this.stopped.signal.aborted) this.draw();
  }

  drawLabels() {
    const buttons = this.config.labels.map(({ shown, colour, key, description }) => {
      const button = document.createElement("button");
      button.dataset.key = key;
      button.title = description;
      button.style.setProperty("--colour", colour);
      button.append(Object.assign(document.createElement("kbd"), { textContent: key.toUpperCase() }), ` ${shown}`);
      return button;
    });
    this.part("labels").replaceChildren(...buttons);
  }

  emptyMessage() {
    if (this.problem) return this.problem;
    if (!this.offer) return "Loading…";
    return this.offer.held_by_others ? "Others hold the remaining items. Waiting…" : "This queue is empty.";
  }

  whatToDoNext() {
    const { offer, config } = this;
    if (!offer || this.problem || offer.held_by_others) return "";
    const isDone = offer.reviewed === offer.total && config.queue.kind !== "flagged";
    return isDone ? config.whenAllReviewed : config.whenEmpty;
  }

  // `span` is where the item's company stands, in characters.
  drawText(content, span) {
    const drawn = JSON.stringify([content, span]);
    if (this.drawn === drawn) return;
    this.drawn = drawn;
    if (!span) return this.part("text").replaceChildren(content);
    const [before, name, after] = [[0, span[0]], span, [span[1]]].map((ends) => [...content].slice(...ends).join(""));
    const mark = Object.assign(document.createElement("mark"), { textContent: name });
    this.part("text").replaceChildren(before, mark, after);
    mark.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const item = this.items[0];
    const text = this.part("text");
    const signed = (name) => this.config.labels.find((label) => label.name === name)?.shown ?? name;
    this.drawText(item ? item.text : this.emptyMessage(), item?.span);
    text.dataset.testid = item ? "label-text" : "label-empty";
    text.dataset.item = item?.id ?? "";
    // These queues' reasons give the models' view away.
    const telling = this.hidden && ["wrong", "disagree", "chosen"].includes(this.config.queue.kind);
    this.part("reason").textContent = item && !telling ? item.reason : "";
    // Midnight stands for a day without a time.
    const day = item?.date?.replace("T", " ").slice(0, 16).replace(" 00:00", "");
    this.part("source").textContent = [item?.ticker, day].filter(Boolean).join("  ·  ");
    this.part("hints").textContent = [
      !item && this.whatToDoNext(),
      item?.company && `Label it for ${item.company}`,
      item?.label && `Current label: ${signed(item.label)}`,
      this.suggestionFor(item) && `Suggestion: ${signed(item.suggestion)}, ${Math.round(item.confidence * 100)}%`,
    ].filter(Boolean).join("  ·  ");
    this.part("held").textContent = item?.held_out ? this.config.heldOut : "\u00a0";
    this.root.querySelector("[data-key=a]").disabled = !this.suggestionFor(item);
    this.part("hide").textContent = this.hidden ? "Show suggestions" : "Hide suggestions";
    this.drawStatus();
  }

  drawStatus() {
    const { outbox, offer, times } = this;
    const waiting = outbox.waiting().length;
    let state = waiting ? `Saving ${waiting}…` : "✓ All saved";
    if (waiting && outbox.problem) state = `${waiting} kept in this browser. ${outbox.problem}`;
    if (outbox.refused) state += ` (${outbox.refused} refused: their items or labels no longer exist)`;
    this.part("saved").textContent = state;
    const minutes = (times.at(-1) - times[0]) / 60000;
    this.part("pace").textContent = minutes ? `${Math.round((times.length - 1) / minutes)} a minute` : "";
    if (!offer) return;
    this.part("learning").textContent = this.hidden ? "" : offer.learning;
    this.part("bar").value = offer.reviewed / offer.total;
    this.part("progress").textContent = `${offer.reviewed.toLocaleString()} of ${offer.total.toLocaleString()} reviewed`;
  }
}

// Streamlit calls this again whenever the data change, and its result when the page is left.
export default function ({ parentElement, data }) {
  const outbox = (window.finsentOutbox ??= new Outbox());
  outbox.config = data;
  const root = parentElement.querySelector(".fs-loop");
  const running = window.finsentLoop;
  if (running?.root === root && Loop.identity(running.config) === Loop.identity(data)) {
    running.config = data;
  } else {
    running?.stop({ release: false });
    window.finsentLoop = new Loop(root, outbox, data);
  }
  return () => {
    if (window.finsentLoop?.root !== root) return;
    window.finsentLoop.stop({ release: true });
    window.finsentLoop = null;
  };
}

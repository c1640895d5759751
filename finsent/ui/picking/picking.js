// Shows HTML whose parts can be picked, by a click or an arrow key, and tells the page which.

// Answers to earlier presses of an arrow key must not pull the mark back, unless no other comes.
const PATIENCE_MS = 2000;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const MARGIN_PX = 40;

function mark(box, id) {
  for (const old of box.querySelectorAll(".picked")) {
    old.classList.remove("picked");
    old.removeAttribute("aria-current");
  }
  const picked = box.querySelector(`.fs-scroll [data-pick="${id}"]`);
  picked?.classList.add("picked");
  picked?.setAttribute("aria-current", "true");
  if (picked && box.marked !== id) {
    const scroller = picked.closest(".fs-scroll");
    const [part, frame] = [picked.getBoundingClientRect(), scroller.getBoundingClientRect()];
    if (part.top < frame.top + MARGIN_PX) scroller.scrollTop += part.top - frame.top - MARGIN_PX;
    else if (part.bottom > frame.bottom) scroller.scrollTop += part.bottom - frame.bottom + MARGIN_PX;
  }
  box.marked = id;
}

function draw(box, { html, order }) {
  if (box.drawn === html) return;
  const place = box.order === order ? box.querySelector(".fs-scroll").scrollTop : 0;
  box.innerHTML = box.drawn = html; // The server has escaped every text.
  box.querySelector(".fs-scroll").scrollTop = place;
  box.order = order;
}

export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".fs-picking");
  const follow = () => {
    clearTimeout(box.waiting);
    box.waiting = null;
    mark(box, box.answered);
  };
  const pick = (part) => {
    mark(box, Number(part.dataset.pick));
    clearTimeout(box.waiting);
    box.waiting = setTimeout(follow, PATIENCE_MS);
    setTriggerValue("picked", box.marked);
  };

  draw(box, data);
  box.ariaLabel = data.name;
  box.answered = data.picked;
  if (box.waiting && box.marked !== data.picked) mark(box, box.marked);
  else follow();

  box.onclick = ({ target }) => {
    const [part, control] = [target.closest("[data-pick]"), target.closest("[data-ask]")];
    if (control) setTriggerValue("asked", control.dataset.ask);
    else if (part && getSelection().isCollapsed) pick(part);
  };
  box.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    const parts = [...box.querySelectorAll(".fs-scroll [data-pick]")];
    const next = parts[parts.findIndex((part) => part.matches(".picked")) + STEPS[event.key]];
    if (next) pick(next);
  };
}

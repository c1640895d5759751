// Shows a document's paragraphs, and tells the page which sentence was clicked.
export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".fs-prose");
  // The server has escaped the document's text. Redrawing the same would lose the reader's place.
  if (box.drawn !== data.html) box.innerHTML = box.drawn = data.html;
  box.querySelector(".picked")?.classList.remove("picked");
  const picked = box.querySelector(`[data-sentence="${data.picked}"]`);
  picked?.classList.add("picked");
  if (picked && box.picked !== data.picked) {
    const top = picked.offsetTop - box.scrollTop;
    if (top < 0 || top > box.clientHeight - 40) box.scrollTop = picked.offsetTop - box.clientHeight / 3;
  }
  box.picked = data.picked;
  box.onclick = (event) => {
    const sentence = event.target.closest("[data-sentence]");
    if (sentence && getSelection().isCollapsed) setTriggerValue("clicked", Number(sentence.dataset.sentence));
  };
}

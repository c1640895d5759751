// The browser fetches the file itself, so that no rerun of the page can interrupt a download.

// Long enough for a browser to have copied a large file out of memory.
const KEPT_MS = 60000;

async function save({ route, token }) {
  const response = await fetch(route, { method: "POST", body: JSON.stringify({ token }) }).catch(() => {
    throw new Error("The server cannot be reached. Try again.");
  });
  if (!response.ok) {
    const answer = await response.json().catch(() => ({}));
    throw new Error(answer.error ?? `The download failed (HTTP ${response.status}). Try again.`);
  }
  const link = document.createElement("a");
  link.download = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}

export default function ({ parentElement, data }) {
  const button = parentElement.querySelector("button");
  const problem = parentElement.querySelector("p");
  button.querySelector("span").textContent = data.label;
  button.disabled = data.disabled;
  problem.hidden = true;
  button.onclick = async (click) => {
    if (button.ariaBusy === "true" || click.detail > 1) return;
    button.ariaBusy = "true";
    problem.hidden = true;
    try {
      await save(data);
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = false;
    }
    button.ariaBusy = "false";
  };
}

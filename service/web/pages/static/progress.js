// Follows a run, and reloads the page when it has ended.
const bar = document.getElementById("progress");
const line = document.getElementById("status");

async function poll() {
  try {
    const response = await fetch(bar.dataset.url);
    const run = await response.json();
    if (!["queued", "running"].includes(run.status)) return location.reload();
    const { done, total } = run.progress;
    if (total) Object.assign(bar, { max: total, value: done });
    const count = total ? `: ${done} of ${total}` : "";
    line.textContent = `The run is ${run.status}${count}.`;
  } catch {
    line.textContent = "The service does not answer. The run is kept; trying again.";
  }
  setTimeout(poll, 700);
}

poll();

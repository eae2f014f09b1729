// Follows a run, and reloads the page when it has ended.
const bar = document.getElementById("progress");
const line = document.getElementById("status");

async function poll() {
  try {
    const run = await (await fetch(bar.dataset.url)).json();
    if (!["queued", "running"].includes(run.status)) return location.reload();
    const { done, total } = run.progress;
    if (total) Object.assign(bar, { max: total, value: done });
    line.textContent = `The run is ${run.status}${total ? `: ${done} of ${total}` : ""}.`;
  } catch {
    line.textContent = "The service does not answer. The run is kept; trying again.";
  }
  setTimeout(poll, 700);
}

poll();

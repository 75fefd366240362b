document.getElementById("copy")?.addEventListener("click", async () => {
  const prompt = document.getElementById("prompt");
  // A new address each time, so that no chat answers from an old copy.
  prompt.value = prompt.value.replace(/\/at\/\d+\//, `/at/${Math.floor(Date.now() / 1000)}/`);
  let copied = true;
  try {
    await navigator.clipboard.writeText(prompt.value);
  } catch {
    // Browsers keep the clipboard from pages that are neither https nor on this machine.
    prompt.select();
    copied = document.execCommand("copy");
  }
  document.getElementById("copied").textContent = copied
    ? "Copied. Paste it into your chat."
    : "Copy the selected text, and paste it into your chat.";
});

// A write takes a few seconds. Going back to the page makes its button work again.
for (const form of document.forms) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: "Working…" }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
}

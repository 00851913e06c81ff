// Shows only the settings that suit the address and the content. One that is filled in or wrong always stays.

const SCHEMES = { private_key: /^sftp:/i, host_key: /^sftp:/i, endpoint: /^s3:/i, region: /^s3:/i, token: /^https?:/i };
const { url, ...fields } = Object.fromEntries(
  ["url", "pause_minutes", ...Object.keys(SCHEMES)].map((name) => [name, document.getElementById(`id_${name}`)]),
);

function show() {
  for (const [name, field] of Object.entries(fields)) {
    const row = field.closest(".form-row");
    const suits = SCHEMES[name]?.test(url.value.trim()) ?? url.form.elements.content.value !== "jobs";
    row.classList.toggle("hidden", !(suits || field.value || row.classList.contains("errors")));
  }
}

url.form.addEventListener("input", show);
show();

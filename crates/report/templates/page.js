"use strict";
const items = [...document.querySelectorAll(".item")];

function applyFilters() {
  const verdicts = [...document.querySelectorAll("[name=verdict]:checked")].map((box) => box.value);
  const onlyNotable = document.getElementById("notable").checked;
  const wanted = document.getElementById("search").value.toLowerCase();
  for (const item of items) {
    item.hidden =
      !item.dataset.verdicts.split(" ").some((verdict) => verdicts.includes(verdict)) ||
      (onlyNotable && item.dataset.notable !== "true") ||
      !item.querySelector(".name").textContent.toLowerCase().includes(wanted);
  }
  const results = items.filter((item) => !item.closest("#grid"));
  document.getElementById("shown").value = `${results.filter((item) => !item.hidden).length} of ${results.length}`;
}

function toggleCell(event) {
  const button = event.target.closest("button");
  if (!button) return;
  const row = button.closest(".item");
  const opening = button.ariaExpanded !== "true";
  const cells = row.querySelectorAll(".cell");
  row.querySelectorAll("button").forEach((other, column) => {
    other.ariaExpanded = String(opening && other === button);
    cells[column].hidden = other !== button;
  });
  row.querySelector(".more").hidden = !opening;
}

document.getElementById("filters").addEventListener("input", applyFilters);
document.querySelector("#matrix, #grid")?.addEventListener("click", toggleCell);
applyFilters();

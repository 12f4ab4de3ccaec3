// Light or dark outside the admin. It shares the admin's stored choice.
(() => {
  const apply = () => {
    const choice = JSON.parse(localStorage.getItem("adminTheme") || '"auto"');
    const dark = choice === "dark" || (choice === "auto" && matchMedia("(prefers-color-scheme: dark)").matches);
    document.documentElement.classList.toggle("dark", dark);
  };
  apply();
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-toggle-theme]")) return;
    const dark = document.documentElement.classList.contains("dark");
    localStorage.setItem("adminTheme", JSON.stringify(dark ? "light" : "dark"));
    apply();
  });
})();

// A headless Chromium with one tab, driven over its DevTools pipe. WARPSAN_BROWSER names another binary.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/process.h"

namespace warpsan {

class Browser {
 public:
  using Json = nlohmann::json;

  Browser() {
    std::signal(SIGPIPE, SIG_IGN);
    for (const char* pipe : {"in", "out"}) mkfifo((folder_ / pipe).c_str(), 0600);
    Words words{"bash",
                "-c",
                R"(exec 3<"$0/in" 4>"$0/out" && exec "$@")",
                folder_.path(),
                environment("WARPSAN_BROWSER").value_or("chromium"),
                "--headless",
                "--disable-gpu",
                "--hide-scrollbars",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--remote-debugging-pipe",
                "--user-data-dir=" + (folder_ / "profile").string(),
                "about:blank"};
    if (geteuid() == 0) words.emplace_back("--no-sandbox");
    process_ = std::jthread([this, words] { execute({.words = words, .errors = folder_ / "log"}); });
    to_.open(folder_ / "in");
    from_.open(folder_ / "out");
    const Json tab = send("Target.createTarget", {{"url", "about:blank"}});
    session_ =
        send("Target.attachToTarget", {{"targetId", tab.at("targetId")}, {"flatten", true}}).at("sessionId");
    send("Page.enable", Json::object());
    resize(1400, 900);
  }

  void open(const fs::path& page) {
    const Json loader = send("Page.navigate", {{"url", "file://" + page.string()}});
    if (loader.contains("errorText")) throw std::runtime_error(page.string() + ": " + loader.dump());
    while (!holds("location.protocol == 'file:' && document.readyState == 'complete'")) {
    }
    settle();
  }

  void resize(int width, int height) {
    send("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", height}, {"deviceScaleFactor", 1}, {"mobile", false}});
  }

  void prefer(const std::string& scheme) {
    send("Emulation.setEmulatedMedia",
         {{"features", Json::array({{{"name", "prefers-color-scheme"}, {"value", scheme}}})}});
  }

  // "achromatopsia", or "none".
  void impair_vision(const std::string& type) {
    send("Emulation.setEmulatedVisionDeficiency", {{"type", type}});
  }

  // The value of a JavaScript expression, as a string.
  std::string ask(const std::string& expression) {
    const Json reply =
        send("Runtime.evaluate",
             {{"expression", "(async () => String(await (" + expression + ")))()"}, {"awaitPromise", true}});
    if (reply.contains("exceptionDetails")) throw std::runtime_error(expression + ": " + reply.dump());
    return reply.at("result").at("value");
  }
  bool holds(const std::string& condition) { return ask(condition) == "true"; }

  // Waits until what is in view has been laid out.
  void settle() { ask("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"); }

  // Of the whole page, as PNG. The window is left as high as the page, so that all of it is laid out.
  void photograph(const fs::path& file) {
    const int width = std::stoi(ask("innerWidth"));
    for (int round = 0; round < 2; ++round) {
      resize(width, std::stoi(ask("Math.ceil(document.body.getBoundingClientRect().height)")));
      settle();
    }
    write_file(folder_ / "image",
               send("Page.captureScreenshot", Json::object()).at("data").get<std::string>());
    create_directories(file.parent_path());
    execute({.words = {"base64", "--decode", folder_ / "image"}, .output = file});
  }

 private:
  Json send(const std::string& method, const Json& parameters) {
    Json request{{"id", ++id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) request["sessionId"] = session_;
    to_ << request.dump() << '\0' << std::flush;
    for (std::string text; std::getline(from_, text, '\0');) {
      const Json message = Json::parse(text);
      if (message.value("id", 0) != id_) continue;
      if (message.contains("error")) throw std::runtime_error(method + ": " + text);
      return message.at("result");
    }
    throw std::runtime_error("the browser has gone: " + read_file(folder_ / "log").value_or(""));
  }

  TemporaryFolder folder_;
  std::jthread process_;  // The browser ends when the pipes below close.
  std::ofstream to_;
  std::ifstream from_;
  std::string session_;
  int id_ = 0;
};

}  // namespace warpsan

// A fixture that runs the muslin executable as a user does.
#pragma once

#include <fcntl.h>
#include <stb_image.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <thread>
#include <utility>

#include "src/support/library.h"
#include "tests/tools/scratch.h"

namespace muslin::tools {

using Arguments = std::vector<std::string>;

/// Hours of work: a test must stop it.
constexpr const char* kEndlessScene = R"({"duration": 100000, "fps": 10, "solver": {"fixed_substep": 0.0002},
    "cloths": [{"mesh": "square.obj", "pins": [{"vertices": [0, 1]}]}]})";

struct Outcome {
  int status = -1;  ///< Negative if a signal ended the process.
  std::string out;
  std::string err;
  int64_t peak_kib = 0;
};

class Command : public Scratch {
 protected:
  void TearDown() override {
    if (child_ > 0) stop(SIGKILL);
    Scratch::TearDown();
  }

  /// For the commands that are started from now on.
  void set_variable(const std::string& name, const std::string& value) { variables_[name] = value; }

  void start(Arguments arguments, rlim_t file_size_limit = 0) {
    arguments.insert(arguments.begin(), MUSLIN_COMMAND);
    std::vector<char*> argv;
    for (std::string& argument : arguments) argv.push_back(argument.data());
    argv.push_back(nullptr);
    const std::string folder = path("").string();
    child_ = fork();
    ASSERT_GE(child_, 0);
    if (child_ > 0) return;
    for (const auto& [name, value] : variables_) setenv(name.c_str(), value.c_str(), 1);
    const rlimit limit{file_size_limit, file_size_limit};
    if (chdir(folder.c_str()) == 0 && dup2(creat("stdout", 0600), STDOUT_FILENO) >= 0 &&
        dup2(creat("stderr", 0600), STDERR_FILENO) >= 0 &&
        (file_size_limit == 0 || setrlimit(RLIMIT_FSIZE, &limit) == 0)) {
      execv(argv[0], argv.data());
    }
    _exit(127);
  }

  Outcome finish() {
    int status = 0;
    rusage usage{};
    wait4(std::exchange(child_, 0), &status, 0, &usage);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read("stdout"), read("stderr"),
            usage.ru_maxrss};
  }

  Outcome stop(int signal) {
    if (child_ <= 0) return {};
    kill(child_, signal);
    return finish();
  }

  Outcome invoke(const Arguments& arguments, rlim_t file_size_limit = 0) {
    start(arguments, file_size_limit);
    return finish();
  }

  Arguments arguments_for(const std::string& scene, const Arguments& more = {}) {
    write("square.obj", kSquareObj);
    write("scene.json", scene);
    Arguments arguments{"run", "scene.json", "--out", "out", "--backend", "cpu"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
  }

  Outcome run(const std::string& scene, const Arguments& more = {}) {
    return invoke(arguments_for(scene, more));
  }

  /// Starts kEndlessScene, and returns whether its files showed frames while it ran.
  bool start_endless_run() {
    std::filesystem::remove_all(path("out"));
    start(arguments_for(kEndlessScene));
    for (int attempt = 0; attempt < 6000; ++attempt) {
      if (std::filesystem::exists(path("out/report.json")) && array<double>("times").shape[0] >= 3)
        return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  }

  template <class T>
  NpyArray<T> array(const std::string& name) {
    return NpyArray<T>(read("out/" + name + ".npy"));
  }

  nlohmann::json report() { return nlohmann::json::parse(read("out/report.json")); }

  bool has_picture() {
    int width = 0;
    int height = 0;
    int channels = 0;
    return stbi_info(path("out/picture.png").c_str(), &width, &height, &channels) == 1 && width >= 512;
  }

  void expect_frames_in_every_file(size_t frames) {
    EXPECT_EQ(array<double>("times").shape.at(0), frames);
    EXPECT_EQ(array<float>("positions").shape.at(0), frames);
    EXPECT_EQ(array<double>("poses").shape.at(0), frames);
    EXPECT_EQ(array<double>("wrenches").shape.at(0), frames);
    EXPECT_EQ(array<double>("shape_wrenches").shape.at(0), frames);
  }

 private:
  pid_t child_ = 0;
  std::map<std::string, std::string> variables_;
};

}  // namespace muslin::tools

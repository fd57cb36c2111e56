// The C interface to reading run folders.
#include "capi/io/boundary.h"
#include "capi/io/views.h"
#include "src/io/formats/json_file.h"
#include "src/io/run/recording.h"

using namespace muslin;
using namespace muslin::io;

struct muslin_recording {
  explicit muslin_recording(const char* folder) : run(folder) {}

  Recording run;
  ContentsView contents{run.contents()};
  muslin_recording_info info{sizeof info,
                             count32(run.times()),
                             run.times().data(),
                             &contents,
                             static_cast<uint32_t>(run.tears().first_frame().value_or(run.times().size())),
                             0};
  std::string status;
  Texts warnings;
};

muslin_status muslin_recording_open(const char* folder, muslin_recording** out_recording) {
  return guarded([&] {
    muslin_recording*& result = required(out_recording, "out_recording");
    result = new muslin_recording(&required(folder, "folder"));
  });
}

void muslin_recording_destroy(muslin_recording* recording) { delete recording; }

muslin_status muslin_recording_get_info(const muslin_recording* recording,
                                        const muslin_recording_info** out_info) {
  return guarded([&] { required(out_info, "out_info") = &required(recording, "recording").info; });
}

muslin_status muslin_recording_read_report(muslin_recording* recording, const char** out_status,
                                           muslin_texts* out_warnings) {
  return guarded([&] {
    required(out_status, "out_status");
    const std::filesystem::path path = required(recording, "recording").run.folder() / kReportName;
    const JsonField report = std::filesystem::exists(path) ? JsonField::read_file(path)
                                                           : JsonField::parse(R"({"status": ""})", path);
    Warnings warnings;
    for (const JsonField& warning : report.elements_of("warnings")) warnings.push_back(warning.text());
    recording->status = report.at("status").text();
    required(out_warnings, "out_warnings") = recording->warnings.assign(std::move(warnings));
    *out_status = recording->status.c_str();
  });
}

muslin_status muslin_recording_read_frame(muslin_recording* recording, uint32_t index,
                                          const muslin_frame** out_frame) {
  return guarded([&] {
    const muslin_frame*& result = required(out_frame, "out_frame");
    require_range("index", index, 0, required(recording, "recording").info.frame_count - 1);
    result = new FrameView(recording->run.frame(index));
  });
}

muslin_status muslin_recording_read_at(muslin_recording* recording, double time,
                                       const muslin_frame** out_frame) {
  return guarded([&] {
    const muslin_frame*& result = required(out_frame, "out_frame");
    result = new FrameView(required(recording, "recording").run.at(time));
  });
}

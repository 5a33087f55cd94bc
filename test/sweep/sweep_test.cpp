// run_sweep as a program sees it. test/cli covers the files' forms, locks and shards in depth.
#include "postern/sweep/sweep.hpp"

// The header alone must declare what it tells `measure` to throw.
static_assert(std::is_class_v<postern::ParameterError> && std::is_class_v<postern::SystemError>);

#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>

#include <nlohmann/json.hpp>

#include "helpers/scratch_folder.hpp"
#include "postern/support/parallel.hpp"

namespace postern::test {
namespace {

using Json = nlohmann::ordered_json;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Words = std::vector<std::string>;

Words lines_of(const std::string& text) {
  std::istringstream stream(text);
  Words lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::string contents(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

class OwnSweep : public testing::Test {
 protected:
  // Returns standard output, and keeps standard error.
  std::string run(Words words, int status = 0) {
    words.emplace_back("--min-time=0");
    calls = 0;
    Sweep counted = sweep;
    if (sweep.measure) counted.measure = [&](SweepRow& row) { ++calls, sweep.measure(row); };
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int got = run_sweep(counted, words);
    errors = testing::internal::GetCapturedStderr();
    std::string output = testing::internal::GetCapturedStdout();
    EXPECT_EQ(got, status) << errors;
    return output;
  }

  std::vector<Json> rows(Words words = {}) {
    words.emplace_back("--format=jsonl");
    std::vector<Json> parsed;
    for (const std::string& line : lines_of(run(words))) parsed.push_back(Json::parse(line));
    return parsed;
  }

  std::string column(const std::string& name, const Words& words = {}) {
    Json values = Json::array();
    for (const Json& row : rows(words)) values.push_back(row.at(name));
    return values.dump();
  }

  void resume(const std::string& path, Words words = {}) {
    words.insert(words.end(), {"--out", path, "--resume"});
    run(words);
  }

  void expect_failure(const Words& words, const std::string& cause) {
    run(words, 2);
    EXPECT_THAT(lines_of(errors), ElementsAre(testing::AllOf(HasSubstr(cause), HasSubstr("; "))));
  }

  void expect_refusal(Words words, const std::string& cause) {
    words.insert(words.begin(), {"--out", "rows.csv"});
    expect_failure(words, cause);
    EXPECT_EQ(calls, 0) << cause;
    EXPECT_FALSE(std::filesystem::exists("rows.csv")) << cause;
  }

  ScratchFolder folder;
  Sweep sweep{"toy", {{"row_length", "4,8"}, {"mode", "a"}}, {"value"}, [](SweepRow& row) {
                row.set("value", row.real("row_length") / 3);
              }};
  int calls = 0;
  std::string errors;
};

TEST_F(OwnSweep, GivesItsRowsAsValuesAndPrintsNothing) {
  sweep.columns = {"real", "large", "infinite", "text", "unset"};
  sweep.measure = [](SweepRow& row) {
    row.set("real", row.real("row_length"));
    if (row.count("row_length") == 8) throw ParameterError("too long");
    row.set("large", Integer(1) << 80);
    row.set("infinite", -HUGE_VAL);
    row.set("text", "12");
  };
  testing::internal::CaptureStdout();
  const SweepTable table = measure_sweep(sweep, {"--threads", "1"});
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  ASSERT_EQ(table.rows.size(), 2U);
  EXPECT_THAT(table.columns, ElementsAre("scheme", "row_length", "mode", "threads", "real", "large",
                                         "infinite", "text", "unset", "cpu", "instruction_set",
                                         "version", "point", "reason", "status"));
  const std::vector<SweepCell> start = {
      "toy", Integer(4), "a", Integer(1), 4.0, Integer(1) << 80, -HUGE_VAL, "12", {}};
  EXPECT_TRUE(std::equal(start.begin(), start.end(), table.rows[0].begin()));
  EXPECT_TRUE(table.rows[1].back() == SweepCell("impossible"));
}

TEST_F(OwnSweep, TellsItsProgressAndKeepsTheRowsOfAnInterruptedRun) {
  struct Stop {};
  std::vector<std::size_t> heard;
  const auto listen = [&](std::size_t done, std::size_t total) {
    heard.push_back(done);
    EXPECT_EQ(total, 2U);
    if (heard.size() == 4) throw Stop();
  };
  sweep.measure = [](SweepRow& row) { row.time("value", [] {}); };
  const Words words = {"--out=rows.csv", "--resume", "--repeats=2", "--min-time=0"};
  EXPECT_THROW(measure_sweep(sweep, words, listen), Stop);
  EXPECT_EQ(measure_sweep(sweep, words, listen).rows.size(), 1U);
  EXPECT_THAT(heard, ElementsAre(0, 0, 0, 1, 1, 1, 1, 2));
  EXPECT_EQ(lines_of(contents("rows.csv")).size(), 3U);
  EXPECT_THROW(measure_sweep(sweep, {"--resume"}), Error);
  EXPECT_THROW(measure_sweep(sweep, {"--help"}), Error);
}

TEST_F(OwnSweep, HasOneRowForEachPoint) {
  const auto all = rows({"--mode", "a,b"});
  ASSERT_EQ(all.size(), 4U);
  Words names;
  for (const auto& member : all[3].items()) names.push_back(member.key());
  EXPECT_THAT(names, ElementsAre("scheme", "row_length", "mode", "threads", "value", "cpu",
                                 "instruction_set", "version", "point", "reason", "status"));
  EXPECT_EQ(all[3]["value"].get<double>(), 8.0 / 3);
  EXPECT_THAT(all[3]["point"].get<std::string>(), StartsWith("toy row_length=8 mode=b threads="));
  EXPECT_EQ(column("row_length", {"--row-length=1..5", "--shard", "1/2"}), "[2,4]");
}

TEST_F(OwnSweep, ReadsListsAndRanges) {
  for (const auto& [list, values] :
       {std::pair("24..26, 30", "[24,25,26,30]"), std::pair("2..64:x4,1..9:4", "[2,8,32,1,5,9]"),
        std::pair("16,2^4,1.6e1,1e5,100000", "[16,100000]"), std::pair("-3,0.50,.5", "[-3,0.5]"),
        std::pair("../a,1-2,nan,2^70", R"(["../a","1-2","nan","1180591620717411303424"])")})
    EXPECT_EQ(column("mode", {"--row-length", "1", "--mode", list}), values);
}

TEST_F(OwnSweep, ComparesNumbersByValue) {
  for (const auto& [list, values] :
       {std::pair("1e18,10^18,1000000000000000000.0", R"(["1000000000000000000"])"),
        std::pair("1e23,10^23,.10E+24,1000e20", R"(["100000000000000000000000"])"),
        std::pair("9007199254740993.0,2^53+1", R"(["9007199254740993"])"),
        std::pair("-2.5e16,-25000000000000000", R"(["-25000000000000000"])"),
        std::pair("0,-0.0,0e-5,0e99999999999999999999", "[0]"),
        std::pair("2^-10,0.0009765625,10^-30,1e-30,1^-1,1", "[0.0009765625,1e-30,1]"),
        std::pair("0^-1,2^-1+1,2^-9999", R"(["0^-1","2^-1+1","2^-9999"])"),
        std::pair("-8..-2:3,-1 .. -1", "[-8,-5,-2,-1]")})
    EXPECT_EQ(column("mode", {"--row-length", "1", "--mode", list}), values);
  EXPECT_EQ(rows({"--row-length=2^-10"}).at(0)["value"].get<double>(), 0x1p-10 / 3);
  expect_failure({"--row-length=2^x"}, "not a finite number");
  expect_refusal({"--mode=-2..-8"}, "rising range");
  expect_refusal({"--mode=-8..-2:x2"}, "rising range");
  expect_refusal({"--mode=2^-10..2^-2"}, "'2^-10' is not an integer");
}

TEST_F(OwnSweep, TakesTheWordsOfMain) {
  const std::array words = {"program", "--row-length", "7", "--out", "rows.csv"};
  EXPECT_EQ(run_sweep(sweep, words.size(), words.data()), 0);
  EXPECT_THAT(contents("rows.csv"), HasSubstr("\ntoy,7,a,"));
  expect_failure({"--out", "rows.csv"}, "--resume");
  run({"--out", "rows.csv", "--force"});
  EXPECT_THAT(contents("rows.csv"), Not(HasSubstr("\ntoy,7,a,")));
  EXPECT_THAT(run({"--help"}), testing::ContainsRegex("--row-length LIST +Default: 4,8"));
  EXPECT_EQ(calls, 0);
}

TEST_F(OwnSweep, RecordsEveryKindOfValue) {
  sweep.axes = {};
  sweep.columns = {"small", "huge", "wide", "single", "infinite", "text", "unset"};
  sweep.measure = [](SweepRow& row) {
    row.set("small", std::int8_t{-3});
    row.set("huge", ~std::uint64_t{0});
    row.set("wide", -(__int128_t{1} << 64) - 1);
    row.set("single", 0.5F);
    row.set("infinite", std::log2(0.0));
    row.set("text", "12");
  };
  EXPECT_THAT(
      rows().at(0).dump(),
      HasSubstr(R"("small":-3,"huge":"18446744073709551615","wide":"-18446744073709551617",)"
                R"("single":0.5,"infinite":"-inf","text":"12","unset":null)"));
}

TEST_F(OwnSweep, TimesWorkAndReturnsItsFirstResult) {
  sweep.axes = {};
  sweep.columns = {"value", "a_ms", "b_ms"};
  int runs = 0;
  sweep.measure = [&](SweepRow& row) {
    row.set("value", *row.time("a_ms", [&] { return std::make_unique<int>(++runs); }));
    row.time("b_ms", [&] { ++runs; });
  };
  const Json row = rows({"--repeats", "5"}).at(0);
  EXPECT_EQ(runs, 10);
  EXPECT_EQ(row["value"].get<int>(), 1);
  EXPECT_TRUE(row["a_ms"].is_number() && row["b_ms"].is_number());
}

TEST_F(OwnSweep, SeedsEachPointAlone) {
  sweep.columns = {"value", "draw_ms"};
  sweep.measure = [](SweepRow& row) {
    Rng& rng = row.rng();
    const std::uint64_t first = row.time("draw_ms", [&] { return rng(); });
    row.set("value", first ^ rng());
  };
  const auto both = rows({"--seed", "s", "--repeats", "1"});
  EXPECT_NE(both.at(0)["value"], both.at(1)["value"]);
  EXPECT_EQ(rows({"--seed=s", "--repeats=4", "--row-length=8"}).at(0)["value"], both[1]["value"]);
  EXPECT_NE(rows({"--seed", "t"}).at(0)["value"], both[0]["value"]);
  EXPECT_NE(column("value"), column("value"));
}

TEST_F(OwnSweep, RunsOnThePointsThreads) {
  const ThreadLimit outer(2);
  sweep.measure = [](SweepRow& row) { row.set("value", thread_count()); };
  EXPECT_EQ(column("value", {"--row-length", "1", "--threads", "1,0"}), "[1,null]");
}

TEST_F(OwnSweep, GoesOnAfterAnImpossiblePoint) {
  sweep.measure = [](SweepRow& row) {
    const std::size_t length = row.count("row_length");
    row.set("value", length);
    if (length == 1) throw ParameterError("too short");
    if (length == 2) throw SystemError("no disk");
    if (length == 3) throw std::bad_alloc();
    if (length == 5) throw std::logic_error("a bug; mend it");
  };
  const auto all = rows({"--row-length=-1,1..4"});
  ASSERT_EQ(all.size(), 5U);
  std::size_t at = 0;
  for (const char* reason : {"out of range", "too short", "no disk", "out of memory"}) {
    EXPECT_EQ(all[at]["status"], "impossible");
    EXPECT_THAT(all[at++]["reason"].get<std::string>(), HasSubstr(reason));
  }
  EXPECT_EQ(all[1]["value"], 1);
  EXPECT_EQ(all[4]["status"], "ok");
  expect_failure({"--row-length", "5,4"}, "a bug");
  EXPECT_EQ(calls, 1);
}

TEST_F(OwnSweep, StopsAtAMistakeInItsFunction) {
  const std::pair<const char*, void (*)(SweepRow&)> mistakes[] = {
      {"no column 'vlaue'", [](SweepRow& row) { row.set("vlaue", 1); }},
      {"no column 'mode'", [](SweepRow& row) { row.set("mode", "b"); }},
      {"no column 'status'", [](SweepRow& row) { row.time("status", [] { FAIL(); }); }},
      {"no axis 'value'", [](SweepRow& row) { row.text("value"); }},
      {"no std::exception", [](SweepRow& row) { row.time("value", [] { throw 7; }); }},
      {"--mode: 'a'", [](SweepRow& row) { row.count("mode"); }},
      {"--mode: 'a'", [](SweepRow& row) { row.real("mode"); }}};
  for (const auto& [cause, measure] : mistakes) {
    sweep.measure = measure;
    expect_failure({}, cause);
  }
}

TEST_F(OwnSweep, RefusesBadFlagsBeforeAnyWork) {
  expect_refusal({"--length", "4"}, "'--length'");
  expect_refusal({"--mode"}, "--mode needs a value");
  expect_refusal({"--mode=a", "--mode=b"}, "twice");
  expect_refusal({"--resume=no"}, "takes no value");
  expect_refusal({"--mode="}, "no values");
  expect_refusal({"--mode", "a,,b"}, "empty item");
  expect_refusal({"--mode", "8..4"}, "rising range");
  expect_refusal({"--mode", "0.5..2"}, "'0.5'");
  expect_refusal({"--mode=1..400", "--row-length=1..400"}, "100000 points");
  expect_refusal({"--seed="}, "--seed is empty");
}

TEST_F(OwnSweep, RefusesBadNamesBeforeAnyWork) {
  for (const auto& [name, cause] :
       {std::pair("Mode", "clashes with the axis 'Mode'"), std::pair("value", "clashes"),
        std::pair("status", "every row"), std::pair("threads", "every row"),
        std::pair("min_time", "--min-time"), std::pair("", "heading"), std::pair("a,b", "heading"),
        std::pair("2a", "heading")}) {
    sweep.axes[0].name = name;
    expect_refusal({}, cause);
  }
  sweep.axes = {};
  sweep.measure = nullptr;
  expect_refusal({}, "no function");
  sweep.name = "two\nlines";
  expect_refusal({}, "cannot be named");
}

TEST_F(OwnSweep, PrintsAnAlignedTableInOrder) {
  sweep.columns = {"value", "note"};
  sweep.measure = [](SweepRow& row) {
    std::cout << "measuring\n";
    row.set("value", row.real("row_length") / 3);
    row.set("note", row.count("row_length") < 8 ? "é\x1b" : "1.23456789012");
  };
  EXPECT_THAT(lines_of(run({"--row-length=4,2^12", "--mode=0.123456", "--threads=1"})),
              ElementsAre(StartsWith("# postern "), "measuring",
                          "scheme row_length   mode threads      value       note",
                          "toy             4 0.1235       1      1.333      é\\x1b", "measuring",
                          "scheme row_length   mode threads      value          note",
                          "toy          4096 0.1235       1       1365 1.23456789012"));
  EXPECT_THAT(run({"--mode=2,2.000001"}), HasSubstr(" 2.000001 "));
  // Exactly, this real has no decimal mark.
  EXPECT_THAT(run({"--row-length=3703703670369"}), HasSubstr(" 1.235e+12 "));
}

TEST_F(OwnSweep, TellsAllTextsApart) {
  const Words texts = {"a b", "a  b", "ab",   "A b",  "a_b", "a-b", "a%20b",       "é",
                       "è",   "\xff", "\xfe", "a\nb", "\"}", "=1",  "a threads=9", "point"};
  for (const char* path : {"rows.csv", "rows.jsonl"})
    for (const int expected : {1, 0})
      for (const std::string& text : texts) {
        resume(path, {"--row-length=1", "--mode", text});
        EXPECT_EQ(calls, expected) << path << ", " << text;
      }
  EXPECT_EQ(lines_of(contents("rows.csv")).size(), texts.size() + 1);
  EXPECT_THAT(contents("rows.csv"), HasSubstr(",'=1,"));
}

TEST_F(OwnSweep, TakesNoTextForADecimalMark) {
  sweep.columns = {"value", "note"};
  sweep.measure = [](SweepRow& row) {
    row.set("value", row.real("row_length") / 8);
    row.set("note", "1,5");
  };
  resume("rows.csv", {"--row-length=8,4,2"});
  EXPECT_THAT(contents("rows.csv"), HasSubstr(",0.25,\"'1,5\","));
  std::ofstream("sheet.csv") << "point;status;Row Length;mode;value;note\ntoy x=1;ok;1;a;0,5;\n";
  resume("sheet.csv", {"--row-length=2"});
  EXPECT_THAT(contents("sheet.csv"), EndsWith(";ok;2;a;0,25;\"'1,5\"\n"));
}

TEST_F(OwnSweep, KeepsTheDecimalMarkUnderALongerHeader) {
  const std::string sheet = "point;status;row_length;mode\ntoy x=1;ok;0,5;a\n";
  sweep.measure = [](SweepRow& row) {
    row.set("value", static_cast<double>(row.count("row_length")) / 2);
  };
  for (const std::string first : {"2", "-1"}) {  // A whole number, and an impossible point.
    std::ofstream("rows.csv") << sheet;
    resume("rows.csv", {"--row-length", first + ",3"});
    EXPECT_THAT(contents("rows.csv"), EndsWith(";3;a;1,5\n"));
  }
  for (const auto& [joined, end] :
       {std::pair("point;status;mode\npoint;status;row_length;mode;value\n", ";1,5\n"),
        std::pair("point;status;row_length;mode;value\ntoy x=2;ok;1;a;0.5\n", ";1.5\n"),
        std::pair("point|status|row_length|mode|value\n", "|1.5\n")}) {
    std::ofstream("rows.csv") << sheet << joined;
    resume("rows.csv", {"--row-length=3"});
    EXPECT_THAT(contents("rows.csv"), EndsWith(end));
  }
}

TEST_F(OwnSweep, RemovesACutJsonRowOfItsEarlierColumns) {
  sweep.columns = {"value", "note", "unset"};
  sweep.measure = [](SweepRow& row) { row.set("value", -1e-30), row.set("note", "{\"a\"}, "); };
  resume("rows.jsonl");
  const Words old = lines_of(contents("rows.jsonl"));
  sweep.columns = {"extra", "value"};
  sweep.measure = [](SweepRow& row) { row.set("extra", 77); };
  const auto expect_removal = [&](const std::string& kept) {
    for (std::size_t cut = 1; cut < old[1].size(); ++cut) {
      std::ofstream("rows.jsonl") << kept << old[1].substr(0, cut);
      resume("rows.jsonl", {"--shard=2/3"});  // It has no point, so it adds no row.
      ASSERT_EQ(contents("rows.jsonl"), kept) << cut;
    }
  };
  expect_removal("");
  std::swap(sweep.axes[0], sweep.axes[1]);
  expect_removal(old[0] + "\n");
}

TEST_F(OwnSweep, LeavesAnyOtherBrokenJsonLine) {
  for (const char* line :
       {R"({"scheme": "other", "row_length": 4)", R"({"scheme": "toy", "note": "slow")",
        R"({"scheme": "toy", "row_length": about 4)", R"({"name": "toy", "threads": 1)",
        R"({"scheme": "toy", "threads": 1, "cpu": "x", "note": "slow")",
        R"({"scheme": "toy", "threads": 1, "old": 2,})",
        "{\"scheme\": \"toy\", \"threads\": 1, \"note\": \"rerun on Monday}\n"}) {
    std::ofstream("rows.jsonl") << line;
    expect_failure({"--out=rows.jsonl", "--resume"}, "line 1 is not a row");
    EXPECT_EQ(contents("rows.jsonl"), line);
  }
}

TEST_F(OwnSweep, ResumesAfterACutAnywhere) {
  sweep.name = "my toy";
  sweep.measure = [](SweepRow& row) { row.set("value", "{\"a\"}, "); };
  for (const char* path : {"rows.csv", "rows.jsonl"}) {
    resume(path);
    const std::string whole = contents(path);
    for (std::size_t cut = whole.rfind('\n', whole.size() - 2); cut < whole.size(); ++cut) {
      std::filesystem::resize_file(path, cut);
      resume(path);
      ASSERT_EQ(contents(path), whole) << cut;
    }
  }
}

TEST_F(OwnSweep, LosesNothingWhenItGainsAColumnOrAnAxis) {
  sweep.name = "value";  // A heading then reads like the first cell of a row.
  resume("rows.csv");
  const std::string before = contents("rows.csv");
  sweep.columns.emplace_back("extra");
  sweep.measure = [](SweepRow& row) { row.set("extra", 77); };
  std::swap(sweep.axes[0], sweep.axes[1]);
  resume("rows.csv");
  EXPECT_EQ(contents("rows.csv"), before);

  resume("rows.csv", {"--row-length=4,5,6"});
  EXPECT_THAT(errors, HasSubstr("no column extra"));
  sweep.axes.push_back({"level", "9"});
  resume("rows.csv", {"--row-length=4"});
  resume("rows.csv", {"--row-length=4"});
  const Words old = lines_of(before);
  EXPECT_THAT(lines_of(contents("rows.csv")),
              ElementsAre(old[0], old[1], old[2], old[0] + ",extra", EndsWith(",ok,77"),
                          EndsWith(",ok,77"), old[0] + ",extra,level", EndsWith(",ok,77,9")));
}

TEST_F(OwnSweep, LetsTheColumnsOfTheMachineStayDeleted) {
  std::ofstream("rows.csv") << "value,mode,row_length,point,status\n";
  resume("rows.csv", {"--row-length=3", "--threads=1"});
  EXPECT_THAT(lines_of(contents("rows.csv")),
              ElementsAre(testing::_, "1,a,3,toy row_length=3 mode=a threads=1,ok"));
}

}  // namespace
}  // namespace postern::test

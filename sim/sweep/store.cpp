#include "sim/sweep/store.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

namespace systole {
namespace {

constexpr int kFormatVersion = 1;
constexpr int kReaderPatienceMs = 60'000;  // a user's own query holds up our writes

// The default rollback journal stays: a write-ahead log does not work on network file systems.
constexpr const char* kSchema = R"(
  CREATE TABLE inputs (fingerprint TEXT NOT NULL);
  CREATE TABLE results (row INTEGER PRIMARY KEY, status TEXT NOT NULL, reason TEXT NOT NULL,
    cycles INTEGER, seconds REAL, energy_pj REAL, area_mm2 REAL, utilization REAL);
  CREATE TABLE confirmed (row INTEGER, engine TEXT, PRIMARY KEY (row, engine));
  CREATE TABLE labels (key TEXT, choice INTEGER, label TEXT NOT NULL, PRIMARY KEY (key, choice));
)";

// The view `designs` names each row's values, so that the file can be read without its inputs and
// without this version of the program.
void describe_rows(SQLite::Database& database, const Sweep& sweep) {
  SQLite::Statement insert(database, "INSERT INTO labels VALUES (?, ?, ?)");
  std::string columns;
  Int stride = sweep.rows();
  const auto add_column = [&](const std::string& key, const std::vector<std::string>& labels) {
    for (Int choice = 0; choice < std::ssize(labels); ++choice) {
      SQLite::bind(insert, key, choice, labels[choice]);
      insert.exec();
      insert.reset();
    }
    stride /= std::ssize(labels);
    columns += fmt::format(
        "(SELECT label FROM labels WHERE key = '{0}' AND choice = (row - 1) / {1} % {2}) AS "
        "\"{0}\",\n  ",
        key, stride, labels.size());
  };
  for (const Parameter& parameter : sweep.parameters) add_column(parameter.key, parameter.labels);
  std::vector<std::string> workloads(sweep.workloads.size());
  std::ranges::transform(sweep.workloads, workloads.begin(), &Workload::name);
  add_column("workload", workloads);
  database.exec(fmt::format(
      "CREATE VIEW designs AS SELECT\n  {}status, reason, {}, (row - 1) / {} + 1 AS point\n"
      "  FROM results",
      columns, fmt::join(names(Metric{}), ", "), workloads.size()));
}

void create(SQLite::Database& database, const Sweep& sweep, const Fingerprint& fingerprint) {
  SQLite::Transaction transaction(database);
  database.exec(fmt::format("{} PRAGMA user_version = {}", kSchema, kFormatVersion));
  SQLite::Statement insert(database, "INSERT INTO inputs VALUES (?)");
  insert.bind(1, fingerprint.text());
  insert.exec();
  describe_rows(database, sweep);
  transaction.commit();
}

}  // namespace

template <typename Action>
auto Store::guarded(Action action) const {
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    throw InputError("{}: {}. Once that is put right, the same command goes on from what is stored",
                     file_.string(), error.what());
  }
}

Store::Store(std::filesystem::path file, const Sweep& sweep, const Fingerprint& fingerprint,
             const Monitor& monitor)
    : file_(std::move(file)),
      sweep_(sweep),
      lock_(file_, Lock::Kind::firm, monitor.waiting_for(file_)) {
  guarded([&] {
    // A relative path could start with `file:`, which SQLite takes for a URI.
    database_ = std::make_unique<SQLite::Database>(
        absolute(file_).string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE, kReaderPatienceMs);
    const auto query = [&](const char* text) { return database_->execAndGet(text); };
    if (query("SELECT count(*) FROM sqlite_master").getInt() == 0) {
      create(*database_, sweep, fingerprint);
    }
    if (const int version = query("PRAGMA user_version").getInt(); version != kFormatVersion) {
      throw InputError("{} has format {}, and this program reads format {}; give another --out",
                       file_.string(), version, kFormatVersion);
    }
    fingerprint.require(query("SELECT fingerprint FROM inputs").getString(), file_);
  });
}

Store::~Store() = default;

void Store::add(const NumberedRows& rows) {
  if (rows.empty()) return;
  guarded([&] {
    SQLite::Transaction transaction(*database_);
    SQLite::Statement insert(*database_, "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    for (const auto& [index, row] : rows) {
      insert.clearBindings();
      insert.bind(1, index + 1);
      insert.bind(2, std::string(name_of(row.status)));
      insert.bind(3, row.reason);
      for (const Metric metric : values_of<Metric>()) {
        const std::optional<double> figure = row.figure(metric);
        if (figure) insert.bind(4 + static_cast<int>(metric), *figure);
      }
      if (row.figure(Metric::cycles)) insert.bind(4, row.cycles);  // exact beyond 2^53 too
      insert.exec();
      insert.reset();
    }
    transaction.commit();
  });
}

void Store::for_each(const std::function<void(Int, Row)>& visit) const {
  guarded([&] {
    for (SQLite::Statement select(*database_, "SELECT * FROM results"); select.executeStep();) {
      const auto at = [&](int column) { return select.getColumn(column); };
      const Int index = at(0).getInt64() - 1;
      const auto status = find_word(at(1).getText(), names(Status{}));
      if (!status || index < 0 || index >= sweep_.rows()) {
        throw InputError("{}: row {} is damaged; delete it, or the file", file_.string(),
                         index + 1);
      }
      visit(index, {static_cast<Status>(*status), at(2).getString(), at(3).getInt64(),
                    at(4).getDouble(), at(5).getDouble(), at(6).getDouble(), at(7).getDouble()});
    }
  });
}

std::vector<bool> Store::present() const {
  std::vector<bool> found(sweep_.rows());
  for_each([&](Int index, const Row& /*row*/) { found[index] = true; });
  return found;
}

std::vector<Row> Store::rows() const {
  std::vector<Row> all(sweep_.rows());
  for_each([&](Int index, Row row) { all[index] = std::move(row); });
  return all;
}

void Store::add_confirmed(Int row, Engine engine) {
  guarded([&] {
    database_->exec(
        fmt::format("INSERT INTO confirmed VALUES ({}, '{}')", row + 1, name_of(engine)));
  });
}

std::set<Int> Store::confirmed(Engine engine) const {
  return guarded([&] {
    SQLite::Statement select(*database_, "SELECT row FROM confirmed WHERE engine = ?");
    select.bind(1, std::string(name_of(engine)));
    std::set<Int> rows;
    while (select.executeStep()) rows.insert(select.getColumn(0).getInt64() - 1);
    return rows;
  });
}

}  // namespace systole

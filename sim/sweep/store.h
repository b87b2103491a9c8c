#pragma once

#include <memory>
#include <set>
#include <vector>

#include "sim/os/lock.h"
#include "sim/sweep/fingerprint.h"
#include "sim/sweep/monitor.h"
#include "sim/sweep/row.h"

namespace SQLite {
class Database;
}

namespace systole {

using NumberedRows = std::vector<std::pair<Int, Row>>;

// An SQLite file of rows, which one command uses at a time. Each change is one transaction. Any
// failure, such as a full disk or a damaged file, throws InputError.
class Store {
 public:
  // Makes the file if need be. Refuses one of another format or fingerprint.
  Store(std::filesystem::path file, const Sweep& sweep, const Fingerprint& fingerprint,
        const Monitor& monitor);
  ~Store();

  void add(const NumberedRows& rows);
  void for_each(const std::function<void(Int, Row)>& visit) const;
  std::vector<bool> present() const;  // for each row of the sweep
  std::vector<Row> rows() const;      // of a store that has them all

  void add_confirmed(Int row, Engine engine);
  std::set<Int> confirmed(Engine engine) const;

 private:
  template <typename Action>
  auto guarded(Action action) const;

  std::filesystem::path file_;
  const Sweep& sweep_;
  Lock lock_;  // on a file of its own, because SQLite has its own locks on this one
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace systole

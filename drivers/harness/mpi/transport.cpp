#include "drivers/harness/mpi/transport.hpp"

#include <mpi.h>

#include <numeric>
#include <vector>

namespace cryptosweep::harness {
namespace {

class Mpi final : public Transport {
 public:
  Mpi() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  u64 rank() const override { return rank_; }
  u64 size() const override { return size_; }

  std::string library() const override {
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length = 0;
    MPI_Get_library_version(text, &length);
    const std::string version(text);
    return version.substr(0, version.find_first_of(",\n"));
  }

  void barrier() const override { MPI_Barrier(MPI_COMM_WORLD); }

  double max(double local) const override {
    MPI_Allreduce(MPI_IN_PLACE, &local, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return local;
  }

  u64 sum(u64 local) const override {
    MPI_Allreduce(MPI_IN_PLACE, &local, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return local;
  }

  void broadcast(u8* bytes, u64 count, u64 from) const override {
    MPI_Bcast(bytes, static_cast<int>(count), MPI_BYTE, static_cast<int>(from), MPI_COMM_WORLD);
  }

  void gather(const void* local, u64 count, u64 item_bytes, void* all) const override {
    const int own_count = static_cast<int>(count);
    std::vector<int> counts(size_);
    std::vector<int> starts(size_);
    MPI_Allgather(&own_count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(item_bytes), MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Allgatherv(local, own_count, item, all, counts.data(), starts.data(), item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
  }

  void finish() const override { MPI_Finalize(); }
  void abort(int status) const override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace

const Transport* cryptosweep_start_mpi() {
  static const Mpi mpi;
  return &mpi;
}

}  // namespace cryptosweep::harness

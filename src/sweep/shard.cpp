#include "shard.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "postern/support/detail/text.hpp"

namespace postern::detail {
namespace {

Shard checked_shard(const Integer& index, const Integer& count, std::string_view source) {
  if (index < 0 || index >= count || count > std::numeric_limits<int>::max())
    throw UsageError(concat(source, " gives the shard ", index, "/", count,
                            ", which does not exist; choose I/N with I from 0 to N - 1"));
  return {static_cast<std::size_t>(index.to_int64()), static_cast<std::size_t>(count.to_int64())};
}

std::optional<Integer> variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional(parse_integer(name, value));
}

// mpirun comes first: inside a Slurm job its ranks inherit SLURM_PROCID from whatever started them.
std::optional<Shard> launched_rank() {
  for (const auto& [rank, size] : {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                                   std::pair("PMI_RANK", "PMI_SIZE"),  // MPICH and Intel MPI.
                                   std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")}) {
    const auto index = variable(rank);
    const auto count = variable(size);
    if (index && count) return checked_shard(*index, *count, rank);
  }
  const auto task = variable("SLURM_PROCID");
  if (!task) return std::nullopt;
  // Only srun makes a step. Outside one, task 0 is the batch script, which runs alone whatever
  // SLURM_NTASKS says.
  if (*task == 0) return Shard{};
  return checked_shard(*task, variable("SLURM_NTASKS").value_or(0), "SLURM_PROCID");
}

std::optional<Shard> array_task() {
  const auto id = variable("SLURM_ARRAY_TASK_ID");
  const auto count = variable("SLURM_ARRAY_TASK_COUNT");
  if (!id || !count) return std::nullopt;
  const Integer first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const Integer step = std::max<Integer>(variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const Integer last = first + (*count - 1) * step;
  // The variables describe this submission alone, which may repeat some tasks of a larger array.
  if (*count < 2 || first > step || variable("SLURM_ARRAY_TASK_MAX").value_or(last) != last)
    throw UsageError(concat("--shard auto cannot place task ", *id,
                            " of a Slurm array that has one task, has gaps or ",
                            "starts late; submit a whole array, such as --array=0-7, with "
                            "--resume, or give --shard I/N"));
  return checked_shard((*id - first) / step, *count, "SLURM_ARRAY_TASK_ID");
}

Shard automatic_shard() {
  const std::optional<Shard> rank = launched_rank();
  const std::optional<Shard> task = array_task();
  if (!rank && !task)
    throw UsageError(
        "--shard auto finds no variables of MPI or Slurm; start it with mpirun or srun, or "
        "give --shard I/N");
  const Shard inner = rank.value_or(Shard{});
  const Shard outer = task.value_or(Shard{});
  return {outer.index * inner.count + inner.index, outer.count * inner.count, true};
}

}  // namespace

Shard chosen_shard(const Arguments& arguments) {
  const std::string text = arguments.text("--shard", "0/1");
  if (canonical_name(text) == "auto") return automatic_shard();
  const auto parts = split(text, "/");
  if (parts.size() != 2)
    throw UsageError(concat("--shard ", quote(text), " is not a shard; write it like 0/4 or auto"));
  return checked_shard(parse_integer("--shard", parts[0]), parse_integer("--shard", parts[1]),
                       "--shard");
}

}  // namespace postern::detail

"""The parts of the evaluation that run in shards. Each has `measure` and a `shard_worker`."""

"""Jobs on a Dask cluster whose machines share no disk with the client.

`client` hands out the jobs, `station` runs them in child processes of the workers, and `luggage`
brings those processes the client's files. Only `client` imports Dask.
"""

__all__: list[str] = []  # nothing here is public

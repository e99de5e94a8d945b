"""A job's queue in DBOS, as the daemon sees it: filling it, recovering items, and removing it."""

import sqlalchemy as sa
from dbos import DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions

from seedb_daemon.jobs.database import Database
from seedb_daemon.jobs.executor import APPLICATION, SCHEMA, VERSION, WORKFLOW, Setup

_POLL_SECONDS = 0.1
_BATCH = 500


class Queue:
    """Its methods block, so they run in the database's threads."""

    def __init__(self, database: Database, job: str) -> None:
        self._database, self._name = database, f"job-{job}"
        self._url = database.url.render_as_string(hide_password=False)
        self._client = DBOSClient(
            system_database_url=self._url,
            dbos_system_schema=SCHEMA,
            application_name=APPLICATION,
            serializer=DBOSPortableJSONSerializer(),
            system_database_pool_size=2,
            retry_connection_errors=False,
            lazy=True,
        )

    def setup(self, worker: str) -> Setup:
        return Setup(self._url, self._name, worker)

    def exists(self, connection: sa.Connection) -> bool:
        """False until a first executor has made DBOS's tables."""
        return sa.inspect(connection).has_table("queues", SCHEMA if self._database.is_shared else None)

    def allow(self, slots: int) -> None:
        """Let each worker hold so many items at a time."""
        self._client.register_queue(self._name, worker_concurrency=slots, polling_interval_sec=_POLL_SECONDS)

    def enqueue(self, connection: sa.Connection, number: int) -> None:
        options = EnqueueOptions(workflow_name=WORKFLOW, queue_name=self._name, app_version=VERSION)
        self._client.enqueue_in_transaction(connection, {**options, "priority": number}, number)

    def holders(self) -> dict[str, str | None]:
        """The worker that has each running workflow."""
        running = self._client.list_workflows(
            queue_name=self._name, status="PENDING", load_input=False, load_output=False
        )
        return {workflow.workflow_id: workflow.executor_id for workflow in running}

    def is_empty(self) -> bool:
        return not self._client.list_workflows(
            queue_name=self._name,
            status=["ENQUEUED", "PENDING"],
            limit=1,
            load_input=False,
            load_output=False,
        )

    def put_back(self, workflows: list[str]) -> None:
        self._client.resume_workflows(workflows, queue_name=self._name)

    def remove(self) -> None:
        while batch := self._client.list_workflows(
            queue_name=self._name, limit=_BATCH, load_input=False, load_output=False
        ):
            self._client.delete_workflows([workflow.workflow_id for workflow in batch])
        self._client.delete_queue(self._name)

    def close(self) -> None:
        self._client.destroy()

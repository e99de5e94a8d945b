"""The desk."""

import seedb


async def things():
    """What lies on it.

    @example things()
    """
    return await seedb.fetch("http://127.0.0.1:PORT/things")

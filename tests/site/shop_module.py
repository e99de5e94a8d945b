"""The demo shop as a site module. SHOP_URL says where it runs."""

import os

import seedb

SHOP = os.environ["SHOP_URL"]


async def products(*, limit: int = 25):
    """List the products.

    @example products(limit=3)
    @login required
    """
    tab = await seedb.tab(SHOP)
    page = 1
    while page and limit > 0:
        found = await tab.fetch("/api/products", params={"page": page})
        for item in found["items"][:limit]:
            yield {"url": f"{SHOP}/products/{item['id']}", "title": item["name"]}
        page, limit = found["next"], limit - len(found["items"])


async def stock(product: str):
    """The price and stock of one product, by its id or URL.

    @example stock("3")
    @login required
    """
    tab = await seedb.tab(SHOP)
    item = await tab.fetch(f"/api/products/{product.rpartition('/')[2]}")
    return {"title": item["name"], "price": item["price"], "stock": item["stock"]}

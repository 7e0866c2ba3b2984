esMapping:
  _index: shop.depot
  _id: id
  relations:
    depot_van:
      name: depot
  sql: "select p.id, p.city from depot p"

# A pipeline for the tables of shop.sql. Put in your own addresses, and try it:
#   DB_PASSWORD=change-me rowsync preview config/shop.yaml
name: shop # The connectors are shop-source and shop-sink, and the indices shop.NAME.

source:
  connection:
    url: jdbc:mysql://mysql:3306/shop
    user: rowsync
    password: ${env:DB_PASSWORD}
  kafka.bootstrap.servers: kafka:9092 # For a Connect cluster. 'rowsync run' needs no Kafka.

  documents:
    product:
      query: |
        SELECT p.name, p.price, b.name AS brand
        FROM product p
        LEFT JOIN brand b ON b.id = p.brand_id
      nested:
        reviews:
          query: |
            SELECT stars, text FROM review
            WHERE product_id = :id
            ORDER BY stars DESC

    store:
      query.file: open-stores.sql # Found beside this file.
      fields:
        location: geo_point

sink:
  connection.url: http://elasticsearch:9200

-- STAMP stands for a tracking column, and OTHER for the name of a second database.
CREATE TABLE country (code VARCHAR(2) PRIMARY KEY, name VARCHAR(50), STAMP);
CREATE TABLE brand (id INT PRIMARY KEY, name VARCHAR(50), country VARCHAR(2), STAMP);
CREATE TABLE item (id BIGINT PRIMARY KEY, name VARCHAR(50), brand_id INT, parent_id BIGINT,
  active INT NOT NULL DEFAULT 1, STAMP);
CREATE TABLE tag (id BIGINT PRIMARY KEY, item_id BIGINT, label VARCHAR(100), STAMP, KEY (item_id));
CREATE TABLE vote (id INT PRIMARY KEY, tag_id BIGINT, stars INT, STAMP, KEY (tag_id));
CREATE TABLE shelf (shelf_id INT PRIMARY KEY, name VARCHAR(50), STAMP);
CREATE TABLE item_shelf (item_id BIGINT, shelf_id INT, STAMP, PRIMARY KEY (item_id, shelf_id));
CREATE TABLE OTHER.stock (item_id BIGINT PRIMARY KEY, qty INT, STAMP);
CREATE VIEW live_item AS SELECT id, name FROM item WHERE active = 1;

INSERT INTO country VALUES ('de', 'Germany'), ('fr', 'France');
INSERT INTO brand VALUES (1, 'Acme', 'DE'), (2, 'Borel', 'fr'), (3, 'Cobalt', 'de');
INSERT INTO item VALUES (1, 'kettle', 1, NULL, 1), (2, 'lamp', 1, 1, 1), (3, 'rug', 2, 1, 0),
  (4, 'vase', NULL, NULL, 1);
INSERT INTO tag VALUES (1, 1, 'steel'), (2, 1, 'sale'), (3, 2, 'new'), (4, 3, 'sale');
INSERT INTO vote VALUES (1, 1, 5), (2, 1, 3), (3, 3, 4);
INSERT INTO shelf VALUES (1, 'kitchen'), (2, 'gifts');
INSERT INTO item_shelf VALUES (1, 1), (1, 2), (4, 2);
INSERT INTO OTHER.stock VALUES (1, 7);

CREATE TABLE place (id INT PRIMARY KEY, lat DECIMAL(8,5), lon DECIMAL(8,5), details TEXT, facts JSON);
INSERT INTO place VALUES (1, 31.2, 121.5, '{"floor": 2}', '{"city": "上海", "n": [1, 2]}'),
  (2, NULL, NULL, 'not json', NULL);

CREATE TABLE `商品` (`编号` INT PRIMARY KEY, `名 称` VARCHAR(20), `a``b` INT, final INT, number INT);
INSERT INTO `商品` VALUES (1, '水蜜桃', 2, 3, 4);

CREATE TABLE pair (a VARCHAR(9), b VARCHAR(9), PRIMARY KEY (a, b));
CREATE TABLE token (id BINARY(2) PRIMARY KEY, code VARCHAR(9) NOT NULL);
CREATE TABLE token_use (id INT PRIMARY KEY, token BINARY(2), code VARCHAR(9));

-- No column here is stamped by the server, and the session's zone is +09:00.
CREATE TABLE post (id INT PRIMARY KEY, title VARCHAR(50), edited DATETIME, sent TIMESTAMP(3) NULL,
  KEY (edited));
INSERT INTO post VALUES (1, '香甜', '2022-08-12 14:42:17', '2022-08-12 08:00:00.120'),
  (2, 'draft', '2022-08-12 15:17:36', NULL);
CREATE TABLE reply (id INT PRIMARY KEY, post_id INT, body VARCHAR(50), STAMP);
INSERT INTO reply VALUES (1, 1, 'yes'), (2, 1, 'no');
CREATE TABLE reading (at TIMESTAMP PRIMARY KEY, v INT);
INSERT INTO reading VALUES ('2025-01-01 09:00:00', 1), ('2025-01-01 10:00:00', 2),
  ('2025-01-01 11:00:00', 3);


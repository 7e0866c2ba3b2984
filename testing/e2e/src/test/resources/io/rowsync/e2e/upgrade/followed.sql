-- What the released build then followed, so that its topics also hold replaced records and deletes.
SET timestamp = 1700000060;

DELETE FROM stock WHERE city = 'Lyon' AND product_id = 2;
UPDATE review SET product_id = 6 WHERE id = 5;
UPDATE product SET name = 'Big mug' WHERE id = 6;

UPDATE ladle_shop.orders SET status = 'shipped' WHERE id = 101;
DELETE FROM ladle_shop.orders WHERE id = 100;
INSERT INTO ladle_shop.orders VALUES (103, 3, 10, 1, 'open', '2024-05-06');

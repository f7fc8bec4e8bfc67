-- Anna moves, and then buys something new.
UPDATE ladle_star.customers SET city = 'Oslo', updatedate = '2024-02-01' WHERE customer_id = 1;
INSERT INTO ladle_star.products VALUES (3, 'Salt', '2024-02-01');
INSERT INTO ladle_star.sales VALUES (13, 1, 3, '2024-02-02', 1.20, '2024-02-02');

-- An old sale is corrected, and another is cancelled.
UPDATE ladle_star.sales SET amount = 4.00, updatedate = '2024-02-03' WHERE sale_id = 10;
DELETE FROM ladle_star.sales WHERE sale_id = 12;

-- Bruno and the rice are deleted, although sale 11 names both.
DELETE FROM ladle_star.customers WHERE customer_id = 2;
DELETE FROM ladle_star.products WHERE product_id = 2;

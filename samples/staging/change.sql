-- Customer 2 changes, customer 4 is new, and an old version of customer 1 arrives late.
INSERT INTO ladle_staging.stage_customer (id, firstname, lastname, age, updatedate) VALUES
  (2, 'Bruno', 'Costa', 52, '2024-01-03 12:00'),
  (4, 'Dara',  'Novak', 45, '2024-01-01 08:00'),
  (1, 'Anna',  'Berg',  32, '2023-12-24 18:00');

"""Training and measuring EditNet on CNN/DailyMail."""

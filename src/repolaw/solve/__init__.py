"""Rules to ASP, one clingo pass, and the answer set to rulings."""

"""`citeaudit verify`: did the stored scores come from the models that they name?"""

language: python
app: python main.py

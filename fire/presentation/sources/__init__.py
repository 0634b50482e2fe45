"""What is burning and smoking at a moment: a solved fire's objects and ground, as records."""

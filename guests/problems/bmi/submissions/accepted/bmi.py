weight = float(input("Weight in kg: "))
height = float(input("Height in m (e.g. 1.80): "))
index = weight / height**2
print(f"Your BMI is {index:.1f}, which is", "obese." if index >= 30 else "normal.")
